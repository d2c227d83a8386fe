--!strict
-- The name of the action for a key. Abilities share it, so a player rebinds a slot once for all their characters.

return function(key: string): string
	return `ability-{string.lower(key)}`
end
