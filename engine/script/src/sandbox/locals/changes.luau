-- What play has changed in a module's tables and locals: finding it, undoing it, and doing it again to another run.
--
-- Changes are two tables, by the name of what has changed. `values` holds a local's value, or a table's changed
-- fields. `notes` holds how each of those began, so that an edit to the beginning can win over play.

local natives, naming = ...
local get_upvalue, set_upvalue, label = natives.get_upvalue, natives.set_upvalue, natives.values.label
local is_sealed, own_metatable = natives.values.is_sealed, natives.values.own_metatable
local name_of, named = natives.values.name_of, naming.named

-- How far into a table an edit is looked for, where play has put another in its place.
local DEPTH = 4
local EMPTY = table.freeze({})

local changes = {}

-- Each table as the top levels left it.
local copies, metatables = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })

local function is_same(a, b)
	return rawequal(a, b) or type(a) == type(b) and (type(a) == "number" or type(a) == "vector") and a ~= a and b ~= b
end

local function is_changed(t)
	local copy = copies[t]
	for key, value in next, t do
		if not rawequal(copy[key], value) and not is_same(copy[key], value) then
			return true
		end
	end
	for key in copy do
		if rawget(t, key) == nil then
			return true
		end
	end
	return not rawequal(own_metatable(t), metatables[t]) or table.isfrozen(t)
end

local function describer()
	return natives.values.describer(label, copies)
end

-- Whether a name is `place`, or goes on from it as a field's does.
local function is_made_at(name, place)
	return string.sub(name, 1, #place) == place and not string.find(name, "^[%w_]", #place + 1)
end

-- An initial value in a form that can be saved, and compared with the next run's. A table that was made in this very
-- place counts by what it held, and one from elsewhere by its name.
local function signature(value, place)
	if type(value) ~= "table" and type(value) ~= "function" then
		return value
	end
	local name = string.match(name_of[value] or "", "^.-: .*") or type(value)
	return if is_made_at(name, place) then `{name} {describer()(value, DEPTH)}` else name
end

-- How each named field of an initial table began, and under 1 all the rest.
local function field_signatures(initial)
	local signatures, rest, describe = {}, {}, describer()
	for key, value in next, copies[initial] or initial do
		if type(key) == "string" then
			signatures[key] = describe(value, DEPTH - 1)
		else
			rest[key] = value
		end
	end
	signatures[1] = describe(rest, DEPTH)
	return signatures
end

-- Whether play has put a table of its own making in the place of one that was made there, as `state = fresh()` does.
local function is_remade(value, initial, place)
	return type(value) == "table"
		and name_of[value] == nil
		and not table.isfrozen(value)
		and not is_sealed(value)
		and copies[initial] ~= nil
		and is_made_at(name_of[initial], place)
end

-- Whether play's value outlasts an edit. A remade table does, and takes those fields whose beginnings have changed.
local function outlasts(value, initial, place, began, fields_began)
	if is_same(began, signature(initial, place)) then
		return true
	end
	local now = fields_began and is_remade(value, initial, place) and field_signatures(initial)
	if not now or now[1] ~= fields_began[1] then
		return false
	end
	for _, signatures in { now, fields_began } do
		for key in signatures do
			if now[key] ~= fields_began[key] then
				rawset(value, key, copies[initial][key])
			end
		end
	end
	return true
end

local function list_signature(copy)
	local items, describe = {}, describer()
	for place, item in ipairs(copy) do
		items[place] = `{describe(item, 0)} {label(copies[item] or item)}`
	end
	return natives.digest(table.concat(items, ","))
end

local function length(copy)
	local count = 0
	for place in ipairs(copy) do
		count = place
	end
	return count
end

local function collect_table(t, name)
	local copy, fields, note = copies[t], {}, { began = {}, removed = {} }
	local function add(key, into, value)
		into[key], note.began[key] = value, signature(copy[key], name)
		if is_remade(value, copy[key], name) then
			note.fields = note.fields or {}
			note.fields[key] = field_signatures(copy[key])
		end
		if type(key) == "number" and note.list == nil then
			note.list, note.length = list_signature(copy), length(copy)
		end
	end
	for key, value in next, t do
		if not is_same(copy[key], value) then
			add(key, fields, value)
		end
	end
	for key in copy do
		if rawget(t, key) == nil then
			add(key, note.removed, true)
		end
	end
	if not rawequal(own_metatable(t), metatables[t]) then
		note.metatable = own_metatable(t) or false
	end
	note.is_frozen = table.isfrozen(t) or nil
	return fields, note
end

function changes.collect(module, values, notes)
	for _, cell in module.cells do
		local value = get_upvalue(cell.closure, cell.index)
		if not is_same(value, cell.initial) then
			local place = string.sub(cell.name, 1, -2)
			local fields = if is_remade(value, cell.initial, place) then field_signatures(cell.initial) else nil
			values[cell.name], notes[cell.name] = value, { began = signature(cell.initial, place), fields = fields }
		end
	end
	for _, t in module.tables do
		if copies[t] and is_changed(t) then
			values[name_of[t]], notes[name_of[t]] = collect_table(t, name_of[t])
		end
	end
end

-- Puts back how the tables and locals that have these notes began.
function changes.revert(notes)
	for name in notes do
		local object = named[name]
		if copies[object] then
			natives.set_frozen(object, false)
			natives.set_metatable(object, metatables[object])
			table.clear(object)
			for key, value in copies[object] do
				rawset(object, key, value)
			end
		else
			set_upvalue(object.closure, object.index, object.initial)
		end
	end
end

-- `is_edit` says why a list may now begin otherwise. An edit's list wins; items that a file which was loaded in play
-- has added go after those of play.
local function apply_table(t, name, fields, note, is_edit)
	local copy, added = copies[t], {}
	local keeps_list = note.list == nil or note.list == list_signature(copy)
	if not keeps_list and not is_edit then
		for place = note.length + 1, length(copy) do
			added[#added + 1] = copy[place]
			rawset(t, place, nil)
		end
	end
	local function is_kept(key)
		if type(key) == "number" and not keeps_list then
			return not is_edit
		elseif type(key) == "number" and key >= 1 and key <= note.length then
			-- Play's order stays whole, or an edit to one record would bring it back beside itself.
			return true
		end
		return outlasts(fields[key], copy[key], name, note.began[key], note.fields and note.fields[key])
	end
	for key, value in fields do
		if is_kept(key) then
			rawset(t, key, value)
		end
	end
	for key in note.removed do
		if is_kept(key) then
			rawset(t, key, nil)
		end
	end
	table.move(added, 1, #added, #added > 0 and length(t) + 1 or 1, t)
	if note.metatable ~= nil then
		natives.set_metatable(t, note.metatable or nil)
	end
	natives.set_frozen(t, note.is_frozen == true)
end

function changes.apply(name, value, note, is_edit)
	local object = named[name]
	if copies[object] then
		apply_table(object, name, value, note, is_edit)
	elseif object and name_of[object] == nil and outlasts(value, object.initial, string.sub(name, 1, -2), note.began, note.fields) then
		set_upvalue(object.closure, object.index, value)
	end
end

-- Takes a module as it is now for how it began. Returns its tables and cells that began otherwise before.
function changes.rebase(module)
	local rewritten = {}
	for _, cell in module.cells do
		local value = get_upvalue(cell.closure, cell.index)
		if not is_same(value, cell.initial) then
			cell.initial = value
			table.insert(rewritten, cell)
		end
	end
	for _, t in module.tables do
		local is_known = copies[t] ~= nil
		if table.isfrozen(t) then
			table.insert(rewritten, is_known and t or nil)
			copies[t] = nil
		elseif not is_known or is_changed(t) then
			table.insert(rewritten, is_known and t or nil)
			local copy = if next(t) == nil then EMPTY else {}
			for key, value in next, t do
				copy[key] = value
			end
			copies[t], metatables[t] = copy, own_metatable(t)
		end
	end
	return rewritten
end

return changes
