-- Luau's library as packs see it. Whatever can do much work in one call charges for it, lengths are those of
-- order.luau, no text shows an address or a key heap, no table is weak, and `pcall` does not catch an overrun.

local natives, order, key_heap = ...
local charge, metafield, caught = natives.charge, natives.metafield, natives.caught
local border, raw_getmetatable, PARAMS = order.border, getmetatable, natives.PARAMS

-- Params must take the same steps as their copy in a save, which has no metatable.
local function getmetatable(t)
	local metatable = raw_getmetatable(t)
	return if metatable == PARAMS then nil else metatable
end

-- What one step buys. Work below SMALL is covered by the steps of the call itself.
local BYTES, ITEMS, SMALL = 64, 16, 256

local raw_string, raw_table, raw_tostring, raw_pcall, raw_setmetatable = string, table, tostring, pcall, setmetatable
local new = { string = table.clone(string), table = table.clone(table), utf8 = table.clone(utf8) }

local function expect_table(value, name)
	if type(value) ~= "table" then
		error(`invalid argument #1 to '{name}' (table expected, got {type(value)})`)
	end
end

local function size(text)
	return if type(text) == "string" then #text else 0
end

local function hides_address(value)
	local kind = type(value)
	return kind == "function" or kind == "userdata" or kind == "table" and metafield(value, "__tostring") == nil
end

function new.tostring(value)
	local kind = type(value)
	if kind ~= "string" and kind ~= "number" and hides_address(value) then
		return kind
	end
	return raw_tostring(value)
end

local function charging_for_result(original)
	return function(...)
		local text = original(...)
		if #text > SMALL then
			charge(#text / BYTES)
		end
		return text
	end
end

for _, name in { "lower", "pack", "reverse", "sub", "upper" } do
	new.string[name] = charging_for_result(raw_string[name])
end

for _, name in { "codepoint", "len", "offset" } do
	local original = utf8[name]
	new.utf8[name] = function(text, ...)
		if size(text) > SMALL then
			charge(#text / BYTES)
		end
		return original(text, ...)
	end
end

local HAS_ADDRESS = { table = true, ["function"] = true, userdata = true }

local function without_addresses(...)
	local values = raw_table.pack(...)
	for index = 1, values.n do
		if HAS_ADDRESS[type(values[index])] then
			values[index] = new.tostring(values[index])
		end
	end
	return raw_table.unpack(values, 1, values.n)
end

-- Interpolated strings come through here too. Most have a plain value or two, and need no table.
function new.string.format(pattern, ...)
	local first, second = ...
	local text = if select("#", ...) > 2 or HAS_ADDRESS[type(first)] or HAS_ADDRESS[type(second)]
		then raw_string.format(pattern, without_addresses(...))
		else raw_string.format(pattern, ...)
	if #text > SMALL then
		charge(#text / BYTES)
	end
	return text
end

function new.string.rep(text, count)
	charge(math.max(size(text), 1) * (tonumber(count) or 0) / BYTES)
	return raw_string.rep(text, count)
end

-- Matching takes steps as it goes, but between two of them it may compare all of the text with all of the pattern.
local function charge_search(text, pattern)
	local worst = size(text) * size(pattern)
	if worst > 2 ^ 26 then
		charge(worst / SMALL)
	end
end

for _, name in { "gmatch", "gsub", "match" } do
	local original = raw_string[name]
	new.string[name] = function(text, pattern, ...)
		charge_search(text, pattern)
		return original(text, pattern, ...)
	end
end

local function take_match(cursor, text, first, last, ...)
	if first == nil then
		return
	end
	cursor.from = math.max(last, first) + 1
	if ... == nil then
		return string.sub(text, first, last)
	end
	return ...
end

local native_gmatch = new.string.gmatch

-- Luau's iterator keeps its place where no save can reach it, so one that a top level makes keeps it in a table.
function new.string.gmatch(text, pattern)
	local native = native_gmatch(text, pattern)
	if not natives.is_top_level() then
		return native
	end
	-- To `find`, unlike `gmatch`, a `^` at the start is an anchor.
	local subject, unanchored, cursor = `{text}`, string.gsub(pattern, "^%^", "%%^"), { from = 1 }
	local function next_match()
		return take_match(cursor, subject, string.find(subject, unanchored, cursor.from))
	end
	natives.iterators[next_match] = true
	return next_match
end

local function charge_distance(text, from, ...)
	from = tonumber(from) or 1
	local distance = (... or size(text)) - (if from < 0 then size(text) + from else from)
	if distance > SMALL then
		charge(math.min(distance, size(text)) / BYTES)
	end
	return ...
end

function new.string.find(text, pattern, from, plain)
	charge_search(text, pattern)
	return charge_distance(text, from, raw_string.find(text, pattern, from, plain))
end

function new.string.split(text, separator)
	charge_search(text, separator)
	if size(text) > SMALL then
		charge(#text / ITEMS)
	end
	return raw_string.split(text, separator)
end

local function charge_items(count)
	if count > SMALL then
		charge(count / ITEMS)
	end
end

local function whole(value, position, name)
	local number = tonumber(value)
	if number == nil or not (math.abs(number) < 2 ^ 31) then
		error(`invalid argument #{position} to '{name}' (number expected, got {type(value)})`)
	end
	return (math.modf(number))
end

local function before_writes(t, first, last)
	if key_heap.of(t) then
		for key = first, last do
			key_heap.before_write(t, key)
		end
	end
end

-- `natives.written` is there only while writes are logged. Assigning to it tells the log, and unlike a call takes no step.
function new.rawset(t, key, value)
	if natives.written then
		natives.written[t] = { key = key, value = value }
	end
	if getmetatable(t) then
		key_heap.before_write(t, key)
	end
	return rawset(t, key, value)
end

function new.table.insert(t, ...)
	local count, first, second = select("#", ...), ...
	if count == 1 and type(t) == "table" then
		local at = border(t) + 1
		if getmetatable(t) then
			key_heap.before_write(t, at)
		end
		if natives.written then
			natives.written[t] = { at, at }
		end
		rawset(t, at, first)
		return
	end
	expect_table(t, "insert")
	if count ~= 2 then
		error("wrong number of arguments to 'insert'")
	end
	local at, last = whole(first, 2, "insert"), border(t)
	if at >= 1 and at <= last then
		charge_items(last - at)
		before_writes(t, at + 1, last + 1)
		if natives.written then
			natives.written[t] = { at + 1, last + 1 }
		end
		raw_table.move(t, at, last, at + 1)
	end
	new.rawset(t, at, second)
end

function new.table.remove(t, at)
	expect_table(t, "remove")
	local last = border(t)
	at = if at == nil then last else whole(at, 2, "remove")
	if at >= 1 and at <= last then
		local removed = rawget(t, at)
		if at < last then
			charge_items(last - at)
			before_writes(t, at, last - 1)
			raw_table.move(t, at + 1, last, at)
		end
		if natives.written then
			natives.written[t] = { at, last }
		end
		rawset(t, last, nil)
		return removed
	end
end

function new.table.move(source, first, last, to, destination)
	local span, start = whole(last, 3, "move") - whole(first, 2, "move"), whole(to, 4, "move")
	charge_items(span)
	before_writes(destination or source, start, start + span)
	if natives.written then
		natives.written[destination or source] = { start, start + span }
	end
	return raw_table.move(source, first, last, to, destination)
end

function new.table.create(count, value)
	charge_items(whole(count, 1, "create"))
	return raw_table.create(count, value)
end

function new.table.concat(t, separator, first, last)
	expect_table(t, "concat")
	last = last or border(t)
	local text = raw_table.concat(t, separator, first, last)
	charge(#text / BYTES + (last - (first or 1)) / 4)
	return text
end

function new.table.unpack(t, first, last)
	expect_table(t, "unpack")
	first, last = first or 1, last or border(t)
	charge_items(last - first)
	return raw_table.unpack(t, first, last)
end

-- Sorts a copy, whose native length is sure to be the same as ours.
function new.table.sort(t, comes_first)
	expect_table(t, "sort")
	local count = border(t)
	charge(count * math.log(count + 1, 2) / 4)
	local copy = raw_table.move(t, 1, count, 1, raw_table.create(count, false))
	raw_table.sort(copy, comes_first)
	before_writes(t, 1, count)
	if natives.written then
		natives.written[t] = { 1, count }
	end
	raw_table.move(copy, 1, count, 1, t)
end

function new.table.find(t, value, from)
	local at = raw_table.find(t, value, from)
	charge_items((at or border(t)) - (from or 1))
	return at
end

for _, name in { "clear", "maxn" } do
	local original = raw_table[name]
	new.table[name] = function(t)
		expect_table(t, name)
		charge_items(border(t))
		if natives.written and name == "clear" then
			natives.written[t] = {}
		end
		return original(t)
	end
end

function new.table.clone(t)
	expect_table(t, "clone")
	charge_items(border(t))
	local copy = raw_table.clone(t)
	-- One call either way, so that a hidden metatable costs no step.
	local metatable = raw_getmetatable(copy)
	local strip = if type(metatable) == "table" and rawget(metatable, natives.HIDDEN) then raw_setmetatable else rawequal
	strip(copy, nil)
	return copy
end

new.table.foreach, new.table.foreachi, new.table.getn = nil, nil, nil
new.unpack, new.next, new.pairs = new.table.unpack, order.next, order.pairs

function new.rawlen(value)
	return if type(value) == "table" then border(value) else rawlen(value)
end

function new.getmetatable(value)
	local metatable = getmetatable(value)
	return if type(metatable) == "table" and rawget(metatable, natives.HIDDEN) then nil else metatable
end

-- The compiler has renamed each `__mode` that is written out, so this one was computed.
function new.setmetatable(t, metatable)
	if type(metatable) == "table" and rawget(metatable, "__mode") ~= nil then
		rawset(metatable, "__mode", nil)
	end
	return raw_setmetatable(t, metatable)
end

local function settle(handler, ok, ...)
	if ok then
		return true, ...
	end
	local problem = caught((...))
	if handler then
		return false, (select(2, settle(nil, raw_pcall(handler, problem))))
	end
	return false, problem
end

function new.pcall(body, ...)
	return settle(nil, raw_pcall(body, ...))
end

function new.xpcall(body, handler, ...)
	return settle(handler, raw_pcall(body, ...))
end

return new
