-- Finds a large table's first key without looking at all its keys, as a search that drains a set needs.
--
-- The keys are kept in binary heaps. A removed key is dropped when it reaches the top, and an added one is noticed by
-- a metatable, which is also where the heaps are. Scripts never see it, and it comes off when the call ends.

local natives = ...
local ENTITY, KEY_HEAP = natives.ENTITY, natives.KEY_HEAP

local function push(heap, key)
	local at = #heap + 1
	while at > 1 and key < heap[at // 2] do
		heap[at] = heap[at // 2]
		at //= 2
	end
	heap[at] = key
end

local function pop(heap)
	local size, last, at = #heap - 1, heap[#heap], 1
	while at * 2 <= size do
		local child = if at * 2 < size and heap[at * 2 + 1] < heap[at * 2] then at * 2 + 1 else at * 2
		if last <= heap[child] then
			break
		end
		heap[at] = heap[child]
		at = child
	end
	heap[at] = last
	heap[size + 1] = nil
end

-- The least key of a heap that the table still has. A heap of entities holds their ids.
local function top(t, heap, entities)
	while heap[1] ~= nil do
		local key = if entities then entities[heap[1]] else heap[1]
		if rawget(t, key) ~= nil then
			return key
		end
		pop(heap)
	end
	return nil
end

local key_heap = {}

function key_heap.of(t)
	local metatable = getmetatable(t)
	return if type(metatable) == "table" and rawget(metatable, KEY_HEAP) then metatable else nil
end

-- Nil where the table has no key of a kind that has an order.
function key_heap.first(t, heaps)
	local key = top(t, heaps.numbers) or top(t, heaps.strings)
	return if key then key
		elseif rawget(t, false) ~= nil then false
		elseif rawget(t, true) ~= nil then true
		else top(t, heaps.ids, heaps.entities)
end

-- Must be called before any write that goes past metatables.
function key_heap.before_write(t, key)
	local heaps = key_heap.of(t)
	if heaps == nil or key == nil or key ~= key or rawget(t, key) ~= nil then
		return
	end
	heaps.additions += 1
	heaps.added_at[key] = heaps.additions
	if type(key) == "number" then
		push(heaps.numbers, key)
	elseif type(key) == "string" then
		push(heaps.strings, key)
	elseif type(key) == "table" and rawget(key, ENTITY) then
		heaps.entities[key.id] = key
		push(heaps.ids, key.id)
	end
end

local function write(t, key, value)
	if value ~= nil then
		key_heap.before_write(t, key)
	end
	rawset(t, key, value)
end

-- The lists are sorted, and a sorted list is a heap.
function key_heap.attach(t, numbers, strings, ids, entities)
	natives.lend_metatable(t, {
		[KEY_HEAP] = true,
		[natives.HIDDEN] = true,
		__newindex = write,
		numbers = numbers,
		strings = strings,
		ids = ids,
		entities = entities,
		additions = 0,
		added_at = {},
	})
end

return key_heap
