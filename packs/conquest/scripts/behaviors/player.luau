--!strict
-- An AI player, in three layers. Each think starts from the top, so a higher layer interrupts those below it.

local combat = require("@conquest/combat")
local errands = require("@conquest/errands")
local flight = require("@conquest/flight")
local ground = require("@conquest/ground")
local plans = require("@conquest/plans")

-- What cannot wait. The first two only change the errand, and leave the rest to the next layer.
local urgent = bt.reactive_selector {
	name = "urgent",
	bt.sequence { name = "retreat", errands.badly_hurt(), plans.fall_back() },
	bt.sequence { name = "defend", errands.free_to_help(), plans.own_planet_attacked() },
	bt.reactive_sequence {
		name = "fight",
		errands.willing_to_fight(),
		bt.succeed { name = "boost", bt.sequence { errands.boost_is_worth_it(), errands.fire_boost() } },
		bt.reactive_selector {
			bt.reactive_sequence { name = "on foot", ground.on_foot(), combat.enemy_in_range(), combat.attack() },
			bt.reactive_sequence { name = "dogfight", flight.enemy_ship_in_range(), flight.duel() },
		},
	},
}

-- The errand in hand. Which step comes next is read from the world, so it goes on rightly after any interruption.
local ongoing = bt.reactive_sequence {
	name = "ongoing",
	errands.still_stands(),
	bt.reactive_selector {
		bt.reactive_sequence {
			name = "by ship",
			flight.aboard(),
			bt.reactive_selector {
				bt.reactive_sequence { name = "siege", errands.is("bombard"), flight.bombard() },
				bt.reactive_sequence { name = "chase", errands.is("intercept"), flight.intercept() },
				bt.sequence { name = "travel", flight.fly_to_pad(), flight.land() },
			},
		},
		bt.reactive_sequence {
			name = "at the planet",
			ground.has_arrived(),
			bt.sequence {
				ground.walk_to_zone(),
				bt.selector { bt.sequence { errands.is("colonise"), ground.stay("colonise") }, ground.stay("hold") },
			},
		},
		ground.walk_to_ship(),
	},
}

-- With nothing in hand: spend what the team has, and take the errand with the most appeal.
local decide = bt.sequence {
	name = "decide",
	plans.buy_guards(),
	bt.utility_selector {
		name = "what next",
		plans.option("colonise", plans.appeal_of_colonising),
		plans.option("bombard", plans.appeal_of_bombarding),
		plans.option("garrison", plans.appeal_of_garrisoning),
	},
}

return bt.reactive_selector { urgent, ongoing, decide }
