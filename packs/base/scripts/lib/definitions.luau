--!strict
-- Helps a library with the ids that other packs give it.

local definitions = {}

-- The id that a definition has now. A library would take a bare id for one of its own pack's, so that is an error.
function definitions.resolve(kind: string, id: string): string
	local advice = if string.find(id, ":") then "" else `; write pack.id("{id}") for one of your own`
	return content.resolve(kind, id) or error(`there is no {kind} "{id}"{advice}`, 0)
end

return definitions
