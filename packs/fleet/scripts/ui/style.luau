--!strict
-- The colors that the briefing and the HUD share.

local style = {}

style.DIM, style.GREEN, style.GOLD, style.RED = "#9eb0ce", "#5cff8a", "#ffd27a", "#ff6c60"
-- For the nearest enemy, to stand out among the red marks of the others.
style.PINK = "#ff5cd0"

function style.team_color(team: string): string
	return content.get("mode", "main").teams[team].color
end

return style
