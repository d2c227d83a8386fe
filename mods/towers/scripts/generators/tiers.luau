--!strict
-- Gives every tower, of any pack, two better tiers: each a weapon, a turret and a plinth.

type Tier = { price: number, damage: number, range: number, size: number, trim: string }

-- All but the color of the trim multiply what the first tier has.
local TIERS: { [number]: Tier } = {
	[2] = { price = 1.5, damage = 2.4, range = 1.12, size = 1.1, trim = "#4f9dff" },
	[3] = { price = 3, damage = 5.5, range = 1.25, size = 1.22, trim = "#ffc32e" },
}

local function define_tier(data: Data, id: string, number: number, tier: Tier): string
	local first, name = data:get("vehicle", id), `{data:name(id)}-{number}`
	-- When a tower is renamed, the tiers in players' saves follow it.
	local formerly = {}
	for _, old in data:formerly("vehicle", id) do
		table.insert(formerly, `{data:name(old)}-{number}`)
	end
	data:define("weapon", name, {
		extends = first.weapons[1],
		formerly = formerly,
		multiply = { damage = tier.damage, range = tier.range },
	})
	data:define("prop", name, {
		formerly = formerly,
		extends = first.ext.towers.plinth,
		parts = { cap = { color = tier.trim }, foot = { color = tier.trim } },
	})
	data:define("vehicle", name, {
		extends = id,
		formerly = formerly,
		hidden = true, -- so the shop offers only the first tier
		weapons = { name },
		ext = { towers = { tier = number, plinth = name } },
		multiply = { look_scale = tier.size, ext = { towers = { price = tier.price } } },
	})
	return name
end

return function(data: Data)
	for _, id in data:list("vehicle", "towers_tower") do
		local previous = id
		for number, tier in TIERS do
			local name = define_tier(data, id, number, tier)
			-- Without `final`, the last tier would inherit the first one's upgrade.
			data:patch("vehicle", previous, { final = true, ext = { towers = { upgrade = name } } })
			previous = name
		end
	end
end
