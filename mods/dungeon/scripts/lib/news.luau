--!strict
-- Lines that show for a few seconds at the top of a player's screen.

local ui = require("@base/ui")

local news = {}

local SECONDS, MOST = 5, 3

local feeds: { [number]: ui.Feed } = {}

function news.tell(game: Game, player: number, line: Widget)
	feeds[player] = feeds[player] or {}
	ui.post(game, feeds[player], line)
end

function news.tell_all(game: Game, line: Widget)
	for _, player in game:players() do
		news.tell(game, player, line)
	end
end

function news.show(game: Game, player: number)
	local lines = ui.recent(game, feeds[player] or {}, SECONDS, MOST)
	game:hud("news", if #lines > 0 then { anchor = "top", panel = lines, align = "center" } else nil, player)
end

return news
