--!strict
-- Holds down the controls that a test names in `memory.orders`.

return bt.action("obey", function(agent: Agent): Status
	local orders = agent.memory.orders or {}
	agent:fire_at(orders.fire)
	agent:fire_secondary_at(orders.secondary)
	if orders.grapple then
		agent:grapple_at(orders.grapple :: any)
	end
	if orders.jump then
		agent:jump()
	end
	return bt.RUNNING
end)
