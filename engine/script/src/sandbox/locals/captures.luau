-- Finds the tables, functions and assignable locals that a file's top level has made, by following what functions capture.

local natives = ...
local get_upvalue, set_upvalue, values = natives.get_upvalue, natives.set_upvalue, natives.values
local name_of = values.name_of

local function is_new(value)
	local kind = type(value)
	return (kind == "table" or kind == "function") and name_of[value] == nil
end

-- Of the engine's own tables and functions, only a tree's nodes and a top level's iterators belong to a file.
local function can_adopt(value)
	if type(value) == "function" then
		return natives.file_of(value) ~= nil or natives.iterators[value]
	end
	return not values.is_sealed(value) or rawget(value, natives.NODE) ~= nil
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
			visit(values.own_metatable(object))
			for key, value in next, object do
				visit(key)
				visit(value)
			end
		end
	end
	return seen, captured, by_name
end

-- Finds all that is new from `roots`, as `discover` does, and also the top level's own locals, which `declaring` has
-- captured. `known_cells` are those of other modules that these functions may share.
local function find(file, roots, known_cells, declaring)
	local cells = {}
	for _, cell in known_cells do
		cells[cell] = { (get_upvalue(cell.closure, cell.index)) }
		set_upvalue(cell.closure, cell.index, cell)
	end
	local found, captured, by_name = discover(file, roots, cells)
	local declared = {}
	for _, capture in if declaring then captures(declaring, cells) else {} do
		-- Play cannot assign a local that no other function has captured.
		capture.cell = if capture.cell and capture.cell.closure ~= declaring then capture.cell else nil
		declared[#declared + 1] = capture.file and capture or nil
	end
	for cell, held in cells do
		set_upvalue(cell.closure, cell.index, held[1])
	end
	return found, captured, by_name, declared
end

return { is_new = is_new, find = find }
