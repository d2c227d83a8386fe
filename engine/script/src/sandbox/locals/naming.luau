-- Names each table, function and assignable local that a file's top level has made, so that a save can refer to it
-- and the next run of that file can find it again.
--
-- A name is the file and a path from a local, such as `scripts/dog.lua: Dog.bark`. Where several locals of a file
-- have one name, as a factory's do, the path goes through a function that has captured it: `return.tick/count`.
-- An assignable local's own name ends in `=`.

local natives, captures = ...
local values, is_new = natives.values, captures.is_new
local name_of = values.name_of

local MAX_NAME = 200
-- How far into tables it looks, to tell apart those that have no name of their own.
local DEPTH = 3

local naming = {
	named = {},
	-- An object's name, by each other path that leads to it.
	aliases = {},
}
local named, aliases = naming.named, naming.aliases

function naming.suffix(key)
	if type(key) ~= "string" then
		return `[{if type(key) == "table" or type(key) == "function" then name_of[key] else key}]`
	end
	return if string.match(key, "^[%a_][%w_]*$") then `.{key}` else string.format("[%q]", key)
end

-- The place of each label in a list, or false where several items have it.
local function places_by_label(t)
	local places = {}
	for place, item in ipairs(t) do
		local label = values.label(item)
		if label then
			places[label] = places[label] == nil and place
		end
	end
	return places
end

-- A function's text, and the plain values that it has captured.
local function describe_function(closure)
	local parts = { natives.source_of(closure) }
	while parts[1] do
		local value, name = natives.get_upvalue(closure, #parts)
		if name == nil then
			break
		end
		parts[#parts + 1] = if type(value) == "table" or type(value) == "function" then "" else `{value}`
	end
	return table.concat(parts, ",")
end

-- A word for each item of a list, which depends on what the item holds and not on its place.
local function list_layout(t, describe)
	local words = {}
	for place, item in ipairs(t) do
		words[place] = string.sub(natives.digest(describe(item, DEPTH)), 1, 8)
	end
	return table.concat(words, " ")
end

-- The keys of a table that nothing else has named, in the order of what they and their values hold.
local function new_keys(t, describe)
	local keys, ranks = {}, {}
	for key, value in next, t do
		if is_new(key) then
			keys[#keys + 1], ranks[key] = key, `{values.label(key)} {describe(key, 1)} {describe(value, 1)}`
		end
	end
	table.sort(keys, function(a, b)
		return ranks[a] < ranks[b]
	end)
	return keys
end

-- The fields of a table that hold something new or in `found`, as suffixes in order and the value of each. One under a
-- key that has no name yet is left out, and the third result says whether there is such a key. An item of a list goes
-- by its label where it can, so that it stays itself whatever else an edit does to it.
function naming.new_fields(t, found)
	local suffixes, fields, is_waiting = {}, {}, false
	local places = places_by_label(t)
	for key, value in next, t do
		if is_new(key) then
			is_waiting = true
		elseif is_new(value) or found and found[value] then
			local label = type(key) == "number" and values.label(value)
			suffixes[#suffixes + 1] = if label and places[label] == key then `[<{label}>]` else naming.suffix(key)
			fields[suffixes[#suffixes]] = value
		end
	end
	table.sort(suffixes)
	return suffixes, fields, is_waiting
end

-- Gives names to all that is new from `roots`, a list of `{ name, value }`, as part of `module`. It leaves in
-- `module.hints` what `moves.luau` will need after an edit.
function naming.adopt(module, roots, known_cells)
	local found, captured, by_name, declared = captures.find(module.file, roots, known_cells, module.declaring)
	local describe = values.describer(describe_function)
	local queue, next_place, initials, unfinished, is_inner = {}, 1, {}, {}, {}

	local function claim(name, object)
		name = if #name > MAX_NAME then `{module.prefix}#{natives.digest(name)}` else name
		while named[name] ~= nil do
			name ..= "'"
		end
		named[name] = object
		table.insert(module.names, name)
		return name
	end
	local function alias(path, name)
		if named[path] == nil and aliases[path] == nil and #path <= MAX_NAME then
			aliases[path] = name
			table.insert(module.names, path)
			if is_inner[name] then
				module.hints[name], is_inner[name] = path, nil
			end
		end
	end
	local function give(value, name)
		if found[value] and name_of[value] then
			alias(name, name_of[value])
		elseif found[value] then
			name_of[value] = claim(name, value)
			queue[#queue + 1] = value
		end
	end
	local function give_capture(capture, name)
		if capture.cell == nil then
			give(capture.value, name)
		elseif capture.cell.name then
			alias(`{name}=`, capture.cell.name)
		else
			capture.cell.name = claim(`{name}=`, capture.cell)
			table.insert(module.cells, capture.cell)
			table.insert(initials, { name = name, value = capture.value })
		end
	end
	local function give_fields(t)
		local suffixes, fields, is_waiting = naming.new_fields(t, found)
		local goes_by_place = false
		for _, path in suffixes do
			-- A node goes by its own name where it can, so that moving it in its tree does not change what it keeps.
			local value = fields[path]
			local node = type(value) == "table" and rawget(value, natives.NODE) and natives.node_name(value)
			local by_node = node and `{module.prefix}bt{naming.suffix(node)}`
			goes_by_place = goes_by_place or is_new(value) and string.find(path, "^%[%d+%]$") ~= nil
			give(value, if by_node and named[by_node] == nil then by_node else name_of[t] .. path)
		end
		if goes_by_place and not rawget(t, natives.NODE) then
			module.hints[`{name_of[t]}[]`] = list_layout(t, describe)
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
				give(values.own_metatable(object), `{name_of[object]}.<metatable>`)
			end
		end
	end

	-- The name that is least likely to change comes first: a local in use, what is returned, and then any other local.
	for _, capture in declared do
		if by_name[capture.name] ~= nil then
			give_capture(capture, module.prefix .. capture.name)
		end
	end
	for _, root in roots do
		give(root.value, root.name)
	end
	for _, capture in declared do
		give_capture(capture, module.prefix .. capture.name)
		by_name[capture.name] = nil
	end
	local unique = {}
	for name, capture in by_name do
		unique[#unique + 1] = capture and name or nil
	end
	table.sort(unique)
	for _, name in unique do
		give_capture(by_name[name], module.prefix .. name)
		is_inner[`{module.prefix}{name}{if by_name[name].cell then "=" else ""}`] = true
	end
	drain()
	-- Last, because `local mood = Moods.calm` must not take that table's name. Both lists may grow meanwhile.
	while #initials > 0 or #unfinished > 0 do
		local waiting, tables = initials, unfinished
		initials, unfinished = {}, {}
		for _, initial in waiting do
			if is_new(initial.value) then
				give(initial.value, initial.name)
			end
		end
		drain()
		for _, t in tables do
			for place, key in new_keys(t, describe) do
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
		local suffixes, fields = naming.new_fields(library)
		for _, path in suffixes do
			local name, value = prefix .. path, fields[path]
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
