-- Names each table, function and assignable local that a file's top level has made, so that a save can refer to it
-- and the next run of that file can find it again.
--
-- A name is the file and a path from a local, such as `scripts/dog.lua: Dog.bark`. Where several locals of a file
-- have one name, as a factory's do, the path goes through a function that has captured it: `return.tick/count`.

local natives = ...
local get_upvalue, set_upvalue, metatable_of = natives.get_upvalue, natives.set_upvalue, natives.metatable_of

local MAX_NAME = 200

local naming = {
	-- A name outlasts its object's file, so that the object can be swapped for its successor.
	name_of = setmetatable({}, { __mode = "k" }),
	named = {},
}
local name_of, named = naming.name_of, naming.named

local function is_new(value)
	local kind = type(value)
	return (kind == "table" or kind == "function") and name_of[value] == nil
end

-- Of the engine's own tables and functions, only a tree's nodes belong to a file.
local function can_adopt(value)
	if type(value) == "function" then
		return name_of[value] == nil and natives.file_of(value) ~= nil
	end
	return is_new(value) and (getmetatable(value) ~= "locked" or rawget(value, natives.NODE) ~= nil)
end

local function own_metatable(t)
	local shown = getmetatable(t)
	return if shown == nil or shown == "locked" then nil else metatable_of(t)
end

-- What a function has captured. An assignable local comes as a cell, which is how it is read and written from now on.
-- Luau gives no way to tell two locals apart, so for the length of a walk each one in `cells` holds its own cell.
local function captures(closure, cells)
	local file, twin, list = natives.file_of(closure), natives.clone(closure), {}
	while true do
		local index = #list + 1
		local value, name = get_upvalue(closure, index)
		if name == nil then
			return list
		end
		local capture = { name = if name == "" then `{index}` else name, file = name ~= "" and file }
		list[index] = capture
		if type(value) == "table" and cells[value] then
			capture.cell, capture.value = value, value.initial
		else
			local cell = { closure = closure, index = index, initial = value }
			set_upvalue(twin, index, cell)
			if rawequal(get_upvalue(closure, index), cell) then
				capture.cell, cells[cell] = cell, { value }
			end
			capture.value = value
		end
	end
end

-- Finds all that is new. Returns that as a set, each function's captures, and for each name of a local of `file` its
-- one capture, or false if there are several.
local function discover(file, roots, cells)
	local waiting, seen, captured, by_name = {}, {}, {}, {}
	local function visit(value)
		if is_new(value) and not seen[value] and can_adopt(value) then
			seen[value] = true
			waiting[#waiting + 1] = value
		end
	end
	for _, root in roots do
		visit(root.value)
	end
	while #waiting > 0 do
		local object = table.remove(waiting)
		if type(object) == "function" then
			captured[object] = captures(object, cells)
			for _, capture in captured[object] do
				visit(capture.value)
				if capture.file == file and (capture.cell or is_new(capture.value)) then
					local other = by_name[capture.name]
					local is_same = other and other.cell == capture.cell and (other.cell ~= nil or rawequal(other.value, capture.value))
					by_name[capture.name] = (other == nil or is_same) and capture
				end
			end
		else
			visit(own_metatable(object))
			for key, value in next, object do
				visit(key)
				visit(value)
			end
		end
	end
	return seen, captured, by_name
end

local function suffix(key)
	if type(key) ~= "string" then
		return `[{if type(key) == "table" or type(key) == "function" then name_of[key] else key}]`
	end
	return if string.match(key, "^[%a_][%w_]*$") then `.{key}` else string.format("[%q]", key)
end

-- What an item of a list calls itself, if anything.
function naming.label(item)
	if type(item) == "function" then
		return natives.function_name(item)
	end
	local label = type(item) == "table" and (rawget(item, "id") or rawget(item, "name"))
	return if type(label) == "string" or type(label) == "number" then `{label}` else nil
end

-- The place of each label in a list, or false where several items have it.
local function places_by_label(t)
	local places = {}
	for place, item in ipairs(t) do
		local label = naming.label(item)
		if label then
			places[label] = places[label] == nil and place
		end
	end
	return places
end

local function outline(value)
	local fields = { naming.label(value) or type(value) }
	for key, inner in next, if type(value) == "table" then value else { value } do
		if type(key) ~= "table" and type(key) ~= "function" and type(inner) ~= "table" and type(inner) ~= "function" then
			fields[#fields + 1] = `{key}={inner}`
		end
	end
	table.sort(fields)
	return table.concat(fields, ",")
end

-- The keys of a table that nothing else has named, in the order of what they and their values hold.
local function new_keys(t)
	local keys, outlines = {}, {}
	for key, value in next, t do
		if is_new(key) then
			keys[#keys + 1], outlines[key] = key, `{outline(key)} {outline(value)}`
		end
	end
	table.sort(keys, function(a, b)
		return outlines[a] < outlines[b]
	end)
	return keys
end

-- The fields of a table that hold something new, as suffixes in order and the value of each. One under a key that has
-- no name yet is left out, and the third result says whether there is such a key. An item of a list goes by its label
-- where it can, so that it stays itself when an edit puts another before it.
function naming.new_fields(t)
	local suffixes, values, is_waiting = {}, {}, false
	local places = places_by_label(t)
	for key, value in next, t do
		if is_new(key) then
			is_waiting = true
		elseif is_new(value) then
			local label = type(key) == "number" and naming.label(value)
			suffixes[#suffixes + 1] = if label and places[label] == key then `[<{label}>]` else suffix(key)
			values[suffixes[#suffixes]] = value
		end
	end
	table.sort(suffixes)
	return suffixes, values, is_waiting
end

-- Gives names to all that is new from `roots`, a list of `{ name, value }`, as part of `module`. `known_cells` are
-- those of other modules that these functions may share.
function naming.adopt(module, roots, known_cells)
	local cells = {}
	for _, cell in known_cells do
		cells[cell] = { (get_upvalue(cell.closure, cell.index)) }
		set_upvalue(cell.closure, cell.index, cell)
	end
	local found, captured, by_name = discover(module.file, roots, cells)
	for cell, held in cells do
		set_upvalue(cell.closure, cell.index, held[1])
	end

	local function claim(name, object)
		name = if #name > MAX_NAME then `{module.prefix}#{natives.digest(name)}` else name
		while named[name] ~= nil do
			name ..= "'"
		end
		named[name] = object
		table.insert(module.names, name)
		return name
	end
	local queue, next_place, initials, unfinished = {}, 1, {}, {}
	local function give(value, name)
		if is_new(value) and found[value] then
			name_of[value] = claim(name, value)
			queue[#queue + 1] = value
		end
	end
	local function give_capture(capture, name)
		if capture.cell == nil then
			give(capture.value, name)
		elseif capture.cell.name == nil then
			capture.cell.name = claim(`{name}=`, capture.cell)
			table.insert(module.cells, capture.cell)
			table.insert(initials, { name = name, value = capture.value })
		end
	end
	local function give_fields(t)
		local suffixes, values, is_waiting = naming.new_fields(t)
		for _, path in suffixes do
			-- A node goes by its own name where it can, so that moving it in its tree does not change what it keeps.
			local value = values[path]
			local node = type(value) == "table" and rawget(value, natives.NODE) and natives.node_name(value)
			local by_node = node and `{module.prefix}bt{suffix(node)}`
			give(value, if by_node and named[by_node] == nil then by_node else name_of[t] .. path)
		end
		return is_waiting
	end
	local function drain()
		while next_place <= #queue do
			local object = queue[next_place]
			next_place += 1
			if type(object) == "function" then
				for _, capture in captured[object] do
					give_capture(capture, `{name_of[object]}/{capture.name}`)
				end
			else
				if give_fields(object) then
					table.insert(unfinished, object)
				end
				if not table.isfrozen(object) then
					table.insert(module.tables, object)
				end
				give(own_metatable(object), `{name_of[object]}.<metatable>`)
			end
		end
	end

	local unique = {}
	for name, capture in by_name do
		unique[#unique + 1] = capture and name or nil
	end
	table.sort(unique)
	for _, name in unique do
		give_capture(by_name[name], module.prefix .. name)
	end
	for _, root in roots do
		give(root.value, root.name)
	end
	drain()
	-- Last, because `local mood = Moods.calm` must not take that table's name. Both lists may grow meanwhile.
	while #initials > 0 or #unfinished > 0 do
		local values, tables = initials, unfinished
		initials, unfinished = {}, {}
		for _, initial in values do
			give(initial.value, initial.name)
		end
		drain()
		for _, t in tables do
			for place, key in new_keys(t) do
				give(key, `{name_of[t]}.<key {place}>`)
			end
			give_fields(t)
		end
		drain()
	end
end

-- Names the functions and libraries that every pack has, such as `math.floor`, so that play may keep those too.
function naming.name_globals(globals)
	local function name_all(library, prefix)
		local suffixes, values = naming.new_fields(library)
		for _, path in suffixes do
			local name, value = prefix .. path, values[path]
			name_of[value], named[name] = name_of[value] or name, value
			if type(value) == "table" and value ~= globals and prefix == "_G" then
				name_all(value, name)
			end
		end
	end
	if name_of[globals] == nil then
		name_all(globals, "_G")
	end
end

return naming
