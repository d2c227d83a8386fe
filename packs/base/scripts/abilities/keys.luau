--!strict
-- A generator, which declares an action for each ability's key: in its `modes`, or else in the rule, which runs in all.

local action = require("./action")

return function(data: Data)
	local everywhere, by_mode = {}, {}
	for _, id in data:list("ability") do
		local ability = data:get("ability", id)
		if not ability.key then
			continue
		end
		local name, declared = action(ability.key), { name = `Ability {ability.key}`, key = ability.key, hint = false }
		for _, mode in ability.modes do
			by_mode[mode] = by_mode[mode] or {}
			by_mode[mode][name] = declared
		end
		if #ability.modes == 0 then
			everywhere[name] = declared
		end
	end
	for mode, actions in by_mode do
		data:patch("mode", mode, { actions = actions })
	end
	if next(everywhere) then
		data:patch("rule", "abilities", { actions = everywhere })
	end
end
