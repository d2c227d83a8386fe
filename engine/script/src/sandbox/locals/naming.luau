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

-- `first`, and then the plain values that a function has captured.
local function describe_captures(closure, first)
	local parts = { first }
	while parts[1] do
		local value, name = natives.get_upvalue(closure, #parts)
		if name == nil then
			break
		end
		parts[#parts + 1] = if type(value) == "table" or type(value) == "function" then "" else `{value}`
	end
	return table.concat(parts, ",")
end

local function describe_function(closure)
	return describe_captures(closure, natives.source_of(closure))
end

-- A word for each item of a list, which depends on what the item holds and not on its place.
local function list_layout(t, describe)
	local words = {}
	for place, item in ipairs(t) do
		words[place] = string.sub(natives.digest(describe(item, DEPTH)), 1, 8)
	end
	return table.concat(words, " ")
end

local NODE_FUNCTIONS = { "start", "tick", "halt", "finish", "draw" }

-- The nodes of a tree that have functions, from the top down, and a word for what each has captured. Naming or
-- wrapping a node changes no word.
local function nodes_with_functions(root, found)
	local nodes, words, seen = {}, {}, {}
	local function visit(node)
		if seen[node] or not found[node] then
			return
		end
		seen[node] = true
		local parts = {}
		for _, role in NODE_FUNCTIONS do
			parts[#parts + 1] = rawget(node, role) and describe_captures(node[role], role)
		end
		if #parts > 0 then
			local name, is_essential = natives.node_name(node)
			table.insert(nodes, node)
			table.insert(words, string.sub(natives.digest(`{is_essential and name}{table.concat(parts)}`), 1, 8))
		end
		for _, child in ipairs(node) do
			visit(child)
		end
	end
	visit(root)
	return nodes, words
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
			-- Any other node goes by its own name where it can.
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
	-- What a node's functions have captured must stay with it when the tree is reshaped, so it is not named by its path.
	-- It goes by its own name if no other has that, and else by its place in a list that `moves.luau` can follow.
	local function give_nodes(root)
		local nodes, words = nodes_with_functions(root, found)
		local uses = {}
		for _, node in nodes do
			local name = natives.node_name(node) or ""
			uses[name] = (uses[name] or 0) + 1
		end
		for place, node in nodes do
			local name, is_essential = natives.node_name(node)
			local by_place, own = `{module.prefix}bt[{place}]`, name and `{module.prefix}bt{naming.suffix(name)}`
			if name and uses[name] == 1 then
				give(node, own)
				module.hints[own] = if is_essential then nil else by_place
			end
			give(node, by_place)
			if name then
				alias(own, name_of[node])
			end
		end
		module.hints[`{module.prefix}bt[]`] = if #words > 0 then table.concat(words, " ") else nil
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
		if root.name == `{module.prefix}return` and type(root.value) == "table" and rawget(root.value, natives.NODE) then
			give_nodes(root.value)
		end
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
