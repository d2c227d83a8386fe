-- The `t` that a pack's test is given. A test is a coroutine, which yields to have its match made or run.

local natives, game, calling_line, has_started, players = ...

local function check_options(name, options, known)
	if type(options) ~= "table" then
		error(`t:{name} takes a table of options`)
	end
	for key, value in options do
		if not known[key] then
			natives.unknown(`t:{name}`, key, known)
		elseif key == "choices" or key == "storage" then
			if type(value) ~= "table" then
				error(`t:start needs \`{key}\` to be a table`)
			end
		elseif type(value) ~= "number" or not (value >= 0 and value < 2 ^ 53) then
			error(`t:{name} needs \`{key}\` to be a number, 0 or more`)
		end
	end
end

local t = {}

local function check_start(verb, name, meaning)
	if type(name) ~= "string" then
		error(`t:{verb} takes {meaning}; call it with a colon`)
	elseif has_started then
		error("the match has started; for the one that `game:finish { next }` leads to, give `test` a further function")
	end
end

function t:load(path)
	check_start("load", path, "the path of a save or replay in this pack")
	coroutine.yield("load", path, 0)
	has_started, players = true, 255
	return game
end

function t:start(mode, options)
	check_start("start", mode, "a mode's id")
	options = options or {}
	check_options("start", options, { seed = true, players = true, choices = true, storage = true })
	local answers = {}
	for key, answer in options.choices or {} do
		answers[tostring(key)] = tostring(answer)
	end
	players = math.min(options.players or 0, 255) // 1
	local refusal = coroutine.yield("start", natives.whole_id(mode), options.seed or 0, nil, players, answers, options.storage)
	if refusal then
		error(refusal)
	end
	has_started = true
	return game
end

function t:run(length)
	check_options("run", length, { seconds = true, ticks = true })
	if not has_started then
		error("there is no match to run; call t:start first")
	elseif (length.seconds == nil) == (length.ticks == nil) then
		error("t:run takes either `seconds` or `ticks`")
	end
	coroutine.yield("run", "", length.ticks or math.ceil(length.seconds * 60 - 1e-4))
end

function t:result(agent, node)
	local id = if type(agent) == "table" then rawget(agent, natives.ENTITY) else agent
	if type(id) ~= "number" or type(node) ~= "string" then
		error("t:result takes an agent or its id, and the name or path of a node; call it with a colon")
	elseif not has_started then
		error("there is no match; call t:start first")
	end
	local refusal, result = coroutine.yield("result", node, id, calling_line())
	if refusal then
		error(`t:result: {refusal}`)
	end
	return result
end

local INPUTS = {
	"press",
	"release",
	"click",
	"drag",
	"change",
	"point",
	"world_click",
	"world_select",
	"move",
	"aim",
	"fire",
	"jump",
	"interact",
	"reload",
}

for _, verb in INPUTS do
	t[verb] = function(_, player, first, second)
		if type(player) ~= "number" then
			error(`t:{verb} takes a player's number first; call it with a colon`)
		elseif not (player >= 1 and player <= players) then
			error(`there is no player {player}; give t:start a number of \`players\``)
		end
		local refusal = coroutine.yield("input", verb, player, calling_line(), nil, nil, first, second)
		if refusal then
			error(`t:{verb}: {refusal}`)
		end
	end
end

return natives.seal(t, {
	__index = function(_, key)
		natives.unknown("t", key, t)
	end,
})
