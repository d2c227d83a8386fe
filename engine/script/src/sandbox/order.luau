-- Loops and lengths that depend on a table's contents alone, never on its history or on addresses.
--
-- The same holds for the steps that they take: no function here leaves a native loop early, or lets the order
-- in which that loop meets keys decide what it calls.

local natives, key_heap, values = ...
local ENTITY, charge, metafield, call_number = natives.ENTITY, natives.charge, natives.metafield, natives.call_number
local next, sort, raw_getmetatable, PARAMS = next, table.sort, getmetatable, natives.PARAMS

-- Params must take the same steps as their copy in a save, which has no metatable.
local function getmetatable(t)
	local metatable = raw_getmetatable(t)
	return if metatable == PARAMS then nil else metatable
end

-- A table of more keys than LARGE gets a key heap once one call has looked at them all RESCANS times.
local LARGE, RESCANS = 32, 8

-- How far into tables that are keys a difference is looked for.
local DEPTH = 3

-- A border found by fixed probes. For a list without gaps, it is the length.
local function border(t)
	if rawget(t, 8) == nil then
		return if rawget(t, 7) ~= nil then 7
			elseif rawget(t, 6) ~= nil then 6
			elseif rawget(t, 5) ~= nil then 5
			elseif rawget(t, 4) ~= nil then 4
			elseif rawget(t, 3) ~= nil then 3
			elseif rawget(t, 2) ~= nil then 2
			elseif rawget(t, 1) ~= nil then 1
			else 0
	end
	local n = 8
	while rawget(t, n + 256) ~= nil do
		local stride = 256
		while stride < 2 ^ 26 and rawget(t, n + stride * 8) ~= nil do
			stride *= 8
		end
		n += stride
	end
	-- Unrolled, because each round of a loop would cost a step.
	if rawget(t, n + 128) ~= nil then n += 128 end
	if rawget(t, n + 64) ~= nil then n += 64 end
	if rawget(t, n + 32) ~= nil then n += 32 end
	if rawget(t, n + 16) ~= nil then n += 16 end
	if rawget(t, n + 8) ~= nil then n += 8 end
	if rawget(t, n + 4) ~= nil then n += 4 end
	if rawget(t, n + 2) ~= nil then n += 2 end
	if rawget(t, n + 1) ~= nil then n += 1 end
	return n
end

-- How many keys a table has, and whether they are just 1 to n. If all are strings, the least of them too.
local function survey(t)
	local count, whole, highest, named, first = 0, 0, 0, 0, nil
	for key in next, t do
		count += 1
		if type(key) == "string" then
			named += 1
			first = if first == nil or key < first then key else first
		elseif type(key) == "number" and key >= 1 and key // 1 == key then
			whole += 1
			highest = if key > highest then key else highest
		end
	end
	return count, whole == count and highest == count, if named == count then first else nil
end

-- A table's keys by kind, unsorted. The last list holds those that `<` cannot compare, such as tables and functions.
local function keys_by_kind(t)
	local numbers, strings, ids, entities, others = {}, {}, {}, {}, {}
	for key in next, t do
		local kind = type(key)
		if kind == "string" then
			strings[#strings + 1] = key
		elseif kind == "number" then
			numbers[#numbers + 1] = key
		elseif kind == "table" and rawget(key, ENTITY) then
			ids[#ids + 1] = key.id
			entities[key.id] = key
		elseif kind ~= "boolean" then
			others[#others + 1] = key
		end
	end
	return numbers, strings, ids, entities, others
end

-- What a key is known by. Only a save gives names to Luau's own functions, so those cannot count here.
local function title(key)
	local name, label = values.name_of[key], values.label(key)
	if name and string.sub(name, 1, 2) ~= "_G" then
		return name
	elseif type(key) == "function" then
		return natives.place_of(key)
	end
	return if type(label) == "number" then string.format("%024.6f", label) else label or ""
end

-- Orders tables, functions and vectors by their names, and then by what they and their values hold.
local function sort_others(t, others)
	if #others < 2 then
		return
	end
	local describe = values.describer(natives.place_of)
	for depth = 0, DEPTH do
		local ranks, keys, has_tie = {}, {}, false
		for place, key in others do
			local rank = `{title(key)} {describe(key, depth)} {if depth > 0 then describe(rawget(t, key), depth) else ""}`
			has_tie = has_tie or keys[rank] ~= nil
			ranks[place], keys[rank] = rank, key
		end
		if not has_tie then
			sort(ranks)
			for place, rank in ranks do
				others[place] = keys[rank]
			end
			return
		elseif depth == DEPTH and natives.is_top_level() then
			-- Class libraries loop over subclasses that are still alike, and do the same to each.
			local rank_of = {}
			for place, key in others do
				rank_of[key] = ranks[place]
			end
			return sort(others, function(a, b)
				return rank_of[a] < rank_of[b]
			end)
		end
	end
	error("this table cannot be looped over: two of its keys hold the same, and so have no order; give each an `id`")
end

local function charge_sort(count)
	if count > 16 then
		charge(count * math.log(count, 2) / 4)
	end
end

-- The last call to look at all the keys of each large table, and how often it has.
local last_calls, scans = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })

local function count_scan(t, count)
	local call = call_number()
	scans[t] = if last_calls[t] == call then scans[t] + 1 else 1
	last_calls[t] = call
	if scans[t] == RESCANS and getmetatable(t) == nil then
		charge_sort(count)
		local numbers, strings, ids, entities = keys_by_kind(t)
		sort(numbers)
		sort(strings)
		sort(ids)
		key_heap.attach(t, numbers, strings, ids, entities)
	end
end

local function sorted_keys(t, count, is_named)
	charge_sort(count)
	if is_named then
		local names, at = table.create(count), 0
		for name in next, t do
			at += 1
			names[at] = name
		end
		sort(names)
		return names
	end
	local keys, strings, ids, entities, others = keys_by_kind(t)
	sort_others(t, others)
	sort(keys)
	sort(strings)
	sort(ids)
	table.move(strings, 1, #strings, #keys + 1, keys)
	if rawget(t, false) ~= nil then keys[#keys + 1] = false end
	if rawget(t, true) ~= nil then keys[#keys + 1] = true end
	for _, id in ids do
		keys[#keys + 1] = entities[id]
	end
	return table.move(others, 1, #others, #keys + 1, keys)
end

local function nothing()
	return nil
end

-- Skips what the loop removes before reaching it. Of what it adds, only items appended to a list are visited.
local function iterate_all(t)
	local count, is_list, first_name = survey(t)
	if count == 0 then
		return nothing
	end
	local at = 0
	if not is_list then
		if count > LARGE then
			count_scan(t, count)
		end
		local keys = if first_name and count == 1 then { first_name } else sorted_keys(t, count, first_name)
		return function()
			while at < count do
				at += 1
				local value = rawget(t, keys[at])
				if value ~= nil then
					return keys[at], value
				end
			end
			return nil
		end
	end
	return function()
		repeat
			at += 1
			local value = rawget(t, at)
			if value ~= nil then
				return at, value
			end
		until at > count
		return nil
	end
end

-- A loop that takes one key and breaks is the other way to drain a set, so the rest are sorted only when asked for.
local function iterate_from(t, first, heaps)
	local additions, has_begun, rest = heaps.additions, false, nil
	return function()
		if not has_begun then
			has_begun = true
			return first, rawget(t, first)
		end
		rest = rest or iterate_all(t)
		while true do
			local key, value = rest()
			if key == nil or not rawequal(key, first) and (heaps.added_at[key] or 0) <= additions then
				return key, value
			end
		end
	end
end

local function iterate(t)
	local heaps = getmetatable(t) and key_heap.of(t)
	local first = heaps and key_heap.first(t, heaps)
	-- What starts at 1 may be a list.
	if first and first ~= 1 then
		return iterate_from(t, first, heaps)
	end
	return iterate_all(t)
end

local function least(list)
	local found = list[1]
	for _, item in list do
		found = if item < found then item else found
	end
	return found
end

local function first_key(t)
	local heaps = getmetatable(t) and key_heap.of(t)
	local first = heaps and key_heap.first(t, heaps)
	if first then
		return first
	end
	local count, is_list, first_name = survey(t)
	if count > LARGE then
		count_scan(t, count)
	end
	if is_list or first_name then
		return first_name or (if count > 0 then 1 else nil)
	end
	local numbers, strings, ids, entities, others = keys_by_kind(t)
	if #others == count then
		sort_others(t, others)
		return others[1]
	end
	return if #numbers > 0 then least(numbers)
		elseif #strings > 0 then least(strings)
		elseif rawget(t, false) ~= nil then false
		elseif rawget(t, true) ~= nil then true
		else entities[least(ids)]
end

-- An iterator that has just given `key`, which need not be in the table any more.
local function keys_after(t, key)
	local copy = { [key] = true }
	for other in next, t do
		copy[other] = true
	end
	local step = iterate_all(copy)
	repeat until rawequal(step(), key)
	return step
end

-- Where `next` has got to in each table, so that a walk sorts once. Only the call that began a walk goes on with it.
local walks = setmetatable({}, { __mode = "k" })

-- A table with the key CONTENTS is a window on the engine, and gives a copy of its fields when called.
local function ordered_next(t, key)
	if type(t) ~= "table" then
		error(`invalid argument #1 to 'next' (table expected, got {type(t)})`)
	end
	t = rawget(t, natives.CONTENTS) and t() or t
	local walk = walks[t]
	if key == nil then
		walks[t] = nil
		key = first_key(t)
	else
		local call = call_number()
		if walk == nil or walk.call ~= call or not rawequal(walk.last, key) then
			walk = { call = call, step = keys_after(t, key), last = key }
			walks[t] = walk
		end
		repeat
			key = walk.step()
		until key == nil or rawget(t, key) ~= nil
		walk.last = key
	end
	if key == nil then
		return nil
	end
	return key, rawget(t, key)
end

-- Stands around the expressions of every `for ... in`.
local function loop(iterator, state, control)
	if iterator == ordered_next and control == nil and type(state) == "table" then
		return iterate(rawget(state, natives.CONTENTS) and state() or state)
	elseif type(iterator) ~= "table" then
		return iterator, state, control
	elseif getmetatable(iterator) ~= nil then
		local custom = metafield(iterator, "__iter")
		if custom ~= nil then
			return loop(custom(iterator))
		elseif metafield(iterator, "__call") ~= nil then
			return iterator, state, control
		end
		return iterate(iterator)
	end
	return iterate_all(iterator)
end

local function ordered_pairs(t)
	if type(t) ~= "table" then
		error(`invalid argument #1 to 'pairs' (table expected, got {type(t)})`)
	end
	return ordered_next, t, nil
end

return { border = border, loop = loop, next = ordered_next, pairs = ordered_pairs }
