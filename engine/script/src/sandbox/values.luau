-- What the engine's own Lua needs to know of any value: whose it is, what it is called, and what it holds.

local natives = ...
local ENTITY = natives.ENTITY

local values = {
	-- The name of each table and function that a top level has made, and of each definition. A name outlasts its
	-- object's file, so that the object can be swapped for its successor.
	name_of = setmetatable({}, { __mode = "k" }),
}

-- Whether a table is one of the engine's own. A script may lock a metatable with the same word.
function values.is_sealed(t)
	return getmetatable(t) == "locked" and natives.is_sealed(t)
end

-- The metatable that a script has given a table, even if it is locked.
function values.own_metatable(t)
	return if getmetatable(t) == nil or values.is_sealed(t) then nil else natives.metatable_of(t)
end

-- What a table or function calls itself, if anything.
function values.label(item)
	if type(item) == "function" then
		return natives.function_name(item)
	end
	local label = type(item) == "table" and (rawget(item, "id") or rawget(item, "name"))
	return if type(label) == "string" or type(label) == "number" then label else nil
end

-- Makes a function that turns a value into text, by what it holds down to some depth and never by its address. That
-- looks at a table once for each depth, so none may change meanwhile. A table in `copies` stands for its copy there.
function values.describer(describe_function, copies)
	local known = {}
	local function describe(value, depth)
		local kind = type(value)
		if kind == "function" then
			return `function {describe_function(value)}`
		elseif kind ~= "table" then
			return if kind == "userdata" then kind else `{kind} {value}`
		elseif rawget(value, ENTITY) then
			return `entity {rawget(value, ENTITY)}`
		elseif depth == 0 then
			return kind
		end
		known[depth] = known[depth] or {}
		if known[depth][value] == nil then
			local fields = {}
			for key, inner in next, copies and copies[value] or value do
				fields[#fields + 1] = `{describe(key, 0)}={describe(inner, depth - 1)}`
			end
			table.sort(fields)
			known[depth][value] = natives.digest(table.concat(fields, ","))
		end
		return known[depth][value]
	end
	return describe
end

return values
