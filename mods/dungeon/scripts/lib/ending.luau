--!strict
-- Ends a level. The tally of the whole descent goes on to the next in `game.storage`, and is shown after the last.

local heroes = require("./heroes")
local ui = require("@base/ui")

local ending = {}

export type Tally = { seconds: number, slain: number, falls: number }

function ending.tally(game: Game): Tally
	game.storage.tally = game.storage.tally or { seconds = 0, slain = 0, falls = 0 }
	return game.storage.tally
end

function ending.descend(game: Game)
	ending.tally(game).seconds += game.time
	game:finish { winner = "heroes", next = game.params.next }
end

-- After a victory the game starts again from the top, and after a defeat from this level.
function ending.finish(game: Game, won: boolean)
	local tally, players = ending.tally(game), {} :: { [number]: Results }
	tally.seconds += game.time
	for _, player in game:players() do
		local rows: { { any } } = {
			{ { key = "dungeon-result-level", width = 220 }, heroes.sheet(game, player).level },
			{ { key = "dungeon-result-slain" }, tally.slain },
			{ { key = "dungeon-result-falls" }, tally.falls },
			{ { key = "dungeon-result-time" }, ui.clock(tally.seconds) },
			{ { key = "dungeon-result-wins" }, game.storage.wins or 0 },
		}
		players[player] = { table = rows }
	end
	game:sound(if won then "base:victory" else "base:defeat")
	game:finish {
		winner = if won then "heroes" else "monsters",
		results = {
			text = { key = if won then "dungeon-victory" else "dungeon-defeat" },
			again = { mode = if won then "main" else nil },
			players = players,
		},
	}
end

return ending
