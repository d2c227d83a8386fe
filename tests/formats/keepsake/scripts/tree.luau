return bt.sequence {
	bt.action("fire", function(agent)
		agent:fire_at(agent.center + agent.up * 50)
	end),
	bt.wait { seconds = 0.5 },
	bt.action("lap", function(agent)
		agent.memory.laps = (agent.memory.laps or 0) + 1
	end),
}
