--!strict
-- The bag shows each item as a prop, so this makes one from the parts of every weapon that is an item.

return function(data: Data)
	for _, id in data:list("item") do
		local item = data:get("item", id)
		if item.weapon and not item.look then
			data:define("prop", data:name(id), { name = item.name, parts = data:get("weapon", item.weapon).parts })
			data:patch("item", id, { look = data:name(id) })
		end
	end
end
