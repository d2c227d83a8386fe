--!strict
-- Checks and reads the options of a library's nodes, such as those of `@base/query` and `@base/claims`.

local options = {}

-- A number, the name of a param that holds one, or a function that gives one.
export type Number = number | string | (agent: Agent) -> number
-- A key of `agent.memory` that holds an entity or a point, or a function that gives one.
export type Place = string | (agent: Agent) -> (Entity | vector)?

local KINDS: { [string]: { types: { string }, wanted: string } } = {
	amount = { types = { "number", "string", "function" }, wanted = "a number, the name of a param, or a function" },
	place = { types = { "string", "function" }, wanted = "a key of `agent.memory`, or a function" },
	key = { types = { "string", "function" }, wanted = "a string or a function" },
	text = { types = { "string" }, wanted = "a string" },
	number = { types = { "number" }, wanted = "a number" },
	vector = { types = { "vector" }, wanted = "a vector" },
	entity = { types = { "entity" }, wanted = "an entity" },
	callback = { types = { "function" }, wanted = "a function" },
	point = { types = { "vector", "entity" }, wanted = "an entity or a vector" },
}

-- For each key of memory that is used as a place: when to ask again whether it is misspelled.
local next_check: { [string]: number } = {}

-- Like `type`, but an entity is "entity".
function options.type_of(value: any): string
	return if type(value) == "table" and type(value.valid) == "boolean" then "entity" else type(value)
end

local function fault(given: any, known: { [string]: string }, items: string?): string?
	if type(given) ~= "table" then
		return "takes a table of options"
	end
	for name in given :: { [any]: any } do
		if not known[name] and not (items and type(name) == "number") then
			local names: { string } = {}
			for option in known do
				table.insert(names, `\`{option}\``)
			end
			return `has no option \`{name}\`; it has {table.concat(names, ", ")}`
		end
	end
	for name, written in known do
		local is_optional, value = KINDS[written] == nil, given[name]
		local kind = KINDS[if is_optional then string.sub(written, 1, -2) else written]
		if not (is_optional and value == nil) and not table.find(kind.types, options.type_of(value)) then
			return `needs \`{name}\` to be {kind.wanted}, not {options.type_of(value)}`
		end
	end
	return if items == "child" and #given ~= 1 then `takes one child, not {#given}` else nil
end

-- Raises an error, at the line that made `call`, unless `given` fits `known`, such as `{ radius = "amount?" }`,
-- whose words are those of KINDS, with a `?` for what may be left out. `items` says what it takes by position.
function options.check(call: string, given: any, known: { [string]: string }, items: ("child" | "list")?)
	local message = fault(given, known, items)
	if message then
		error(`{call} {message}`, 3)
	end
end

-- The number that an amount stands for now, or `default` where it was left out.
function options.amount(agent: Agent, amount: Number?, default: number): number
	if amount == nil or type(amount) == "number" then
		return amount or default
	end
	local value = if type(amount) == "string" then agent.params[amount] else amount(agent)
	if type(value) ~= "number" then
		local source = if type(amount) == "string" then `\`params.{amount}\`` else "what an option's function returns"
		error(`{source} must be a number, not {type(value)}`, 0)
	end
	return value
end

-- Whether one word is the other with a letter added, left out or changed, or with two swapped.
local function is_typo(one: string, other: string): boolean
	local at = 1
	while at <= #one and string.byte(one, at) == string.byte(other, at) do
		at += 1
	end
	local a, b = string.sub(one, at), string.sub(other, at)
	local swapped = string.reverse(string.sub(a, 1, 2)) .. string.sub(a, 3)
	return a ~= b and (string.sub(a, 2) == b or a == string.sub(b, 2) or string.sub(a, 2) == string.sub(b, 2) or swapped == b)
end

-- A key may well be nil for now. It is suspect only if it never has held anything, and one much like it does.
local function warn_of_typo(agent: Agent, key: string)
	local now = agent.game.time
	if now < (next_check[key] or 0) then
		return
	end
	next_check[key] = now + 1
	for other in agent.memory do
		if type(other) == "string" and is_typo(key, other) then
			next_check[key] = math.huge
			print(`warning: the place "{key}" has never been in memory; did you mean "{other}"?`)
			return
		end
	end
end

-- What a place stands for now. If that is nothing, or has died, the second result is the reason, for "why not?".
function options.place(agent: Agent, place: Place): ((Entity | vector)?, string?)
	local value: any = if type(place) == "string" then agent.memory[place] else place(agent)
	local kind = options.type_of(value)
	if type(place) == "string" and next_check[place] ~= math.huge then
		if value == nil then
			warn_of_typo(agent, place)
		else
			next_check[place] = math.huge
		end
	end
	if kind == "vector" or (kind == "entity" and value.valid) then
		return value
	end
	local source = if type(place) == "string" then `memory.{place}` else "the place that its function gives"
	if value ~= nil and kind ~= "entity" then
		error(`{source} must be an entity or a vector, not {kind}`, 0)
	end
	return nil, `{source} is {if value then "dead" else "nil"}`
end

return options
