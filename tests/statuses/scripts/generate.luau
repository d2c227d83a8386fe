--!strict

return function(data: Data)
	data:define("ability", "hum", { key = "V", statuses = { "regrowth" } })
end
