--!strict
-- Reads one of the params that tune `@base/senses`.

local DEFAULTS: { [string]: number } = {
	sight = 25, -- meters
	field_of_view = 120, -- degrees, from edge to edge
	close_range = 2, -- an enemy this near is seen all round, whatever its visibility
	hearing = 40, -- no noise is heard from further off
	shout_range = 20, -- how far it tells its friends
	look_seconds = 0.1, -- between looks, or longer if it thinks less often
	notice_seconds = 2, -- to be sure of an enemy at the edge of its sight
	forget_seconds = 15, -- for suspicion to fade from 1 to 0
	suspicious_at = 0.3, -- the suspicion at which it stops being calm
}

return function(agent: Agent, name: string): number
	local value = agent.params[name]
	if value == nil then
		return DEFAULTS[name]
	elseif type(value) ~= "number" then
		error(`\`params.{name}\` must be a number, not a {type(value)}`, 0)
	elseif value < 0 then
		error(`\`params.{name}\` must be at least 0, not {value}`, 0)
	end
	return value
end
