-- Keeps one table for each definition, and for each table inside it, for as long as a script holds on to that.
--
-- So it can be compared and used as a key across saves and edits. An edit is written into the table itself.

local natives, naming = ...
local name_of = natives.values.name_of

local PATTERN = '^content%.get%("(.-)", "(.-)"%)'

local definitions = {}
local held = setmetatable({}, { __mode = "v" })

local function update(name, former, fresh)
	local t = held[name] or held[former] or fresh
	natives.set_frozen(t, false)
	for key in next, t do
		if fresh[key] == nil then
			rawset(t, key, nil)
		end
	end
	for key, value in next, fresh do
		local suffix = type(value) == "table" and naming.suffix(key)
		rawset(t, key, if suffix then update(name .. suffix, former .. suffix, value) else value)
	end
	natives.set_frozen(t, true)
	held[former] = nil
	held[name], name_of[t] = t, name
	return t
end

-- Gives the table of a definition, with the fields of `fresh`. It may have been held under the id `former`.
function definitions.update(kind, id, former, fresh)
	return update(`content.get("{kind}", "{id}")`, `content.get("{kind}", "{former}")`, fresh)
end

-- Takes a table from a save, if its name is a definition's.
function definitions.restore(t, name)
	held[name] = string.find(name, PATTERN) and t
end

function definitions.is_one(t)
	return rawequal(held[name_of[t]], t)
end

-- The kind and id of each definition of which a table may be held.
function definitions.list()
	local list, seen = {}, {}
	for name in held do
		local _, length, kind, id = string.find(name, PATTERN)
		local start = string.sub(name, 1, length)
		list[#list + 1], seen[start] = not seen[start] and { kind, id } or nil, true
	end
	return list
end

return definitions
