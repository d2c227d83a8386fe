-- Freezes every table that a pack's code could reach, and notes every local that it could assign, until `lift`.

local natives, game, storage, handles = ...
local values, get_upvalue = natives.values, natives.get_upvalue
local seen, frozen, upvalues = {}, {}, {}
local fence = {}

function fence.add(root)
	local waiting = {}
	local function visit(value)
		local kind = type(value)
		if (kind == "function" or kind == "table" and not rawget(value, natives.ENTITY)) and not seen[value] then
			seen[value], waiting[#waiting + 1] = true, value
		end
	end
	visit(root)
	while #waiting > 0 do
		local object = table.remove(waiting)
		if type(object) == "function" then
			local index = if natives.file_of(object) or natives.iterators[object] then 1 else nil
			while index do
				local value, name = get_upvalue(object, index)
				upvalues[#upvalues + 1] = name and { closure = object, index = index, name = name, value = value }
				visit(value)
				index = name and index + 1
			end
		elseif not values.is_sealed(object) or rawget(object, natives.NODE) then
			if not table.isfrozen(object) then
				natives.set_frozen(object, true)
				frozen[#frozen + 1] = object
			end
			visit(values.own_metatable(object))
			for key, value in next, object do
				visit(key)
				visit(value)
			end
		end
	end
end

-- Luau cannot freeze a local, so one that has been assigned is put back. Returns the name of such a one.
function fence.lift()
	local assigned
	for _, t in frozen do
		natives.set_frozen(t, false)
	end
	for _, upvalue in upvalues do
		local now, before = get_upvalue(upvalue.closure, upvalue.index), upvalue.value
		if not rawequal(now, before) and (rawequal(now, now) or rawequal(before, before)) then
			natives.set_upvalue(upvalue.closure, upvalue.index, before)
			assigned = upvalue.name
		end
	end
	return assigned
end

local roots = { game.memory, storage }
for _, handle in handles do
	roots[#roots + 1] = handle.memory
end
for object in values.name_of do
	roots[#roots + 1] = object
end
fence.add(roots)

return fence
