-- Notes what a pack's memory, storage and top-level locals hold, and returns a function that puts it back. Each table keeps its identity.

local game, storage, handles, locals, natives = ...
local copies, waiting = {}, {}

-- The engine's own tables never change, and those that top levels made are covered by the checkpoint.
local function keep(value)
	if type(value) == "table" and copies[value] == nil and not natives.values.is_sealed(value) and not locals.name_of[value] then
		copies[value] = {}
		table.insert(waiting, value)
	end
end

local changes, undo_locals = locals.checkpoint()
keep(changes)
keep(game.memory)
keep(storage)
for _, handle in handles do
	keep(handle.memory)
end
while #waiting > 0 do
	local original = table.remove(waiting)
	local copy = copies[original]
	for key, value in next, original do
		copy[key] = value
		keep(key)
		keep(value)
	end
end

return function()
	for _, handle in handles do
		copies[handle.memory] = copies[handle.memory] or {}
	end
	for original, copy in copies do
		if not table.isfrozen(original) then
			table.clear(original)
			for key, value in copy do
				rawset(original, key, value)
			end
		end
	end
	undo_locals()
end
