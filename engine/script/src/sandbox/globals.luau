-- Puts together the names that packs see. `hooks` leads to whatever runs the VM: a match, or a trial.

local natives, order, library, hooks, bt, stock = ...
local freeze = table.freeze

-- A table whose fields are looked up afresh on each read, because a reload changes them.
local function live(name)
	return natives.seal({ [natives.CONTENTS] = true }, {
		__index = function(_, key)
			return hooks[name](key)
		end,
		__call = function()
			return hooks[name]()
		end,
		__iter = function()
			return hooks[name]()
		end,
	})
end

local globals = library
for _, name in { "_VERSION", "assert", "error", "ipairs", "rawequal", "rawget", "select", "tonumber", "type", "typeof" } do
	globals[name] = stock[name]
end

globals.bit32, globals.math, globals.vector = table.clone(bit32), table.clone(math), table.clone(vector)
globals.math.random, globals.math.randomseed = hooks.random, nil
globals.bt = bt
globals.content = { get = hooks.get, list = hooks.list, resolve = hooks.resolve }
globals.pack = { id = natives.whole_id }

local string_metatable = getmetatable("")
string_metatable.__index = freeze(table.clone(globals.string))
freeze(string_metatable)

-- A library is read-only, and a misspelled name in it is an error.
for name, value in globals do
	if type(value) == "table" then
		-- Lua's own libraries differ between its versions, so other people's code probes them.
		local unknown = if stock[name] then natives.probe else natives.unknown
		natives.seal(value, {
			__index = function(_, key)
				unknown(name, key, value)
				return nil
			end,
		})
	end
end

globals.packs, globals.settings, globals._G = live("packs"), live("settings"), globals

function globals.require(name)
	return hooks.require(name)
end

function globals.print(...)
	local words = table.pack(...)
	for index = 1, words.n do
		local word = globals.tostring(words[index])
		words[index] = string.sub(word, 1, natives.LINE_BYTES)
	end
	hooks.print(table.concat(words, "\t", 1, math.min(words.n, natives.LINE_BYTES)))
end

globals[natives.LOOP] = order.loop
globals[natives.DECLARE] = function(closure)
	hooks.declare(closure)
end
globals[natives.LENGTH] = natives.seal({}, {
	__pow = function(_, value)
		local metatable = getmetatable(value)
		local is_plain = metatable == nil or metatable == natives.PARAMS
		if type(value) == "table" and (is_plain or natives.metafield(value, "__len") == nil) then
			return order.border(value)
		end
		return #value
	end,
})

return natives.seal(globals, {
	__index = function(_, key)
		return hooks.global(key, globals)
	end,
	__newindex = function(_, key, value)
		natives.assign_global(key, value)
	end,
})
