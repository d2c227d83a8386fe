-- Keeps one table for each definition, and for each table inside it, for as long as a script holds on to that.
--
-- So it can be compared and used as a key across saves and edits. An edit is written into the table itself.

local natives, naming = ...
local name_of = natives.values.name_of

local PATTERN = '^content%.get%("(.-)", "(.-)"%)'

local definitions = {}
local held = setmetatable({}, { __mode = "v" })

-- Each held table keeps its definition's kind and id alive, so the list has just those of which something is held.
local listed, entry_of = setmetatable({}, { __mode = "v" }), setmetatable({}, { __mode = "k" })

local function entry(kind, id)
	local name = `content.get("{kind}", "{id}")`
	local found = listed[name] or { kind, id }
	listed[name] = found
	return found, name
end

local function update(owner, name, former, fresh, is_partial)
	local t = held[name] or held[former] or fresh
	natives.set_frozen(t, false)
	for key in next, t do
		if not is_partial and fresh[key] == nil then
			rawset(t, key, nil)
		end
	end
	for key, value in next, fresh do
		local suffix = type(value) == "table" and naming.suffix(key)
		rawset(t, key, if suffix then update(owner, name .. suffix, former .. suffix, value) else value)
	end
	natives.set_frozen(t, true)
	held[former] = nil
	held[name], name_of[t], entry_of[t] = t, name, owner
	return t
end

-- Gives the table of a definition, with the fields of `fresh`, and with its others too if that is partial. It may have
-- been held under the id `former`.
function definitions.update(kind, id, former, fresh, is_partial)
	local owner, name = entry(kind, id)
	return update(owner, name, `content.get("{kind}", "{former}")`, fresh, is_partial)
end

-- Takes a table from a save, if its name is a definition's.
function definitions.restore(t, name)
	local kind, id = string.match(name, PATTERN)
	if kind then
		held[name], entry_of[t] = t, entry(kind, id)
	end
end

function definitions.is_one(t)
	return rawequal(held[name_of[t]], t)
end

-- The kind and id of each definition of which a table may be held.
function definitions.list()
	local list = {}
	for _, found in listed do
		list[#list + 1] = found
	end
	return list
end

return definitions
