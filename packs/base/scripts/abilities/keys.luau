--!strict
-- A generator, which gives the rule an action for each key that some ability has.

local action = require("./action")

return function(data: Data)
	local actions = {}
	for _, id in data:list("ability") do
		local key = data:get("ability", id).key
		if key then
			actions[action(key)] = { name = `Ability {key}`, key = key, hint = false }
		end
	end
	if next(actions) then
		data:patch("rule", "abilities", { actions = actions })
	end
end
