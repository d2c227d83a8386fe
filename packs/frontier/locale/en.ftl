frontier-name = { $name }
frontier-amount = { $amount } { $name }

## The overview

frontier-galaxy = Galaxy
frontier-research = Research
frontier-no-research = No research
frontier-race =
    { $team ->
        [union] Union
        [hegemony] Hegemony
       *[other] { $team }
    }: { $colonies ->
        [one] 1 colony
       *[other] { $colonies } colonies
    }, { $percent }%
frontier-race-how = The way to the Star Loom. Half of it is research, and half is bringing the goods to its site.
frontier-empty = Nothing built
frontier-news-settled = A colony has been founded on { $name }
frontier-news-surveyed = { $name } has been surveyed
frontier-news-researched = Researched: { $name }

## Stars and planets

frontier-star-facts =
    { $planets ->
        [one] 1 planet
       *[other] { $planets } planets
    }, { $distance } from your nearest colony
frontier-survey = Send a probe ({ $seconds } s)
frontier-settle = Send a colony ship
frontier-ship-costs = Your home builds it for
frontier-ship-waits = Colony ship needs
frontier-ship-building = A colony ship is being built.
frontier-room = { $slots } slots
frontier-rival-colony = A rival's colony, with { $buildings } buildings.
frontier-no-deposits = No deposits
frontier-deposit-iron = Iron { $percent }%
frontier-deposit-copper = Copper { $percent }%
frontier-deposit-silica = Silica { $percent }%
frontier-deposit-carbon = Carbon { $percent }%
frontier-deposit-ice = Ice { $percent }%
frontier-deposit-helium = Helium-3 { $percent }%
frontier-deposit-crystal = Crystal { $percent }%

## Why an order cannot be given

frontier-gone = It is no longer in the game.
frontier-not-researched = It has not been researched.
frontier-no-deposit = This planet has no such deposit.
frontier-no-slot = Every slot is taken.
frontier-probe-on-way = A probe is on its way.
frontier-no-probe = All your probes are out.
frontier-out-of-range = It is outside the range of your colonies.
frontier-ship-on-way = Your colony ship is being built, or is on its way.
frontier-claimed = A rival has claimed it.
frontier-not-surveyed = It has not been surveyed.

## A colony

frontier-slots = Slots { $used }/{ $most }
frontier-power = Power { $used }/{ $most }
frontier-workers = Workers { $used }/{ $most }
frontier-tab-buildings = Buildings
frontier-tab-goods = Goods
frontier-tab-build = Build
frontier-working = Working
frontier-building = Being built
frontier-all-well = Nothing is holding this colony back.
frontier-demolish = Pull it down, and get back all that it cost
frontier-uses = Uses each minute
frontier-makes = Makes each minute
frontier-adds-power = { $amount } power
frontier-adds-workers = { $amount } workers
frontier-adds-storage = { $amount } room for each resource
frontier-adds-freight = { $amount } goods on each freighter that leaves here
frontier-column-resource = Resource
frontier-column-stock = Stock
frontier-column-made = Made/min
frontier-column-used = Used/min
frontier-column-shipping = Shipping
frontier-policy-auto = Auto
frontier-policy-import = Import
frontier-policy-keep = Keep
frontier-policies = Auto: it is fetched when needed here, and sent away when needed elsewhere. Import: it is fetched until the store is full. Keep: it is never sent away.

## What holds production back, briefly and with its cure

frontier-hitch-power = Short of power
frontier-hitch-workers = Short of workers
frontier-hitch-input = Needs { $name }
frontier-hitch-storage = { $name } full
frontier-hitch-cost = Waits for { $name }
frontier-hitch-missing = Its mod is gone
frontier-cure-power = Too little power slows everything here. Build a solar array.
frontier-cure-workers = Too few workers slow everything here. Build a habitat.
frontier-cure-input = Work is held back for want of { $name }. Make more here, or at a colony with a port.
frontier-cure-storage = The store of { $name } is full. Use it, ship it through a port, or build a depot.
frontier-cure-cost = A site is waiting for { $name }. Make it here, or at a colony with a port.
frontier-cure-missing = A building's mod has gone. It will work again if the mod returns.

## Research

frontier-research-how = Laboratories turn parts into data, and research draws it from every colony.
frontier-unlocks = Unlocks
frontier-requires = Comes after
frontier-bonus-range = +{ $amount } range
frontier-bonus-speed = +{ $amount } ship speed
frontier-bonus-probes = +{ $amount } probe
frontier-bonus-pace = All work goes { $percent }% faster

## The guide

frontier-guide = First steps, { $step } of { $steps }
frontier-skip = Skip
frontier-guide-steel = Your home has one iron mine, and nearly everything is built of steel. Under Build, at the right, click Steel smelter.
frontier-guide-copper = A colony ship needs parts, and parts need wire. Begin at the bottom of that chain: build a Copper mine.
frontier-guide-wire = Now build a Wire mill to refine the copper. Rest the pointer on a button to see what it uses and makes.
frontier-guide-power = The mill will draw more power than you have, and the panel always says what holds a colony back. Build a Solar array.
frontier-guide-parts = Build a Parts factory. Then look under Buildings and Goods to watch the chain run.
frontier-guide-survey = Click Galaxy, pick a star inside your circle, and send a probe. The buttons at the bottom right hurry time.
frontier-guide-settle = Click the surveyed star and choose a planet from its list. Silica will be useful soon. Send a colony ship there.
frontier-guide-wait = Your home builds the ship from steel and parts, and then it flies. Hurry time while you wait.
frontier-guide-port = Your first colony! Build a Port at home, and freighters will bring it whatever its sites need. It needs its own to send goods back.
frontier-guide-research = Build a Laboratory, with a Habitat for its workers, and choose something under Research. The last technology is the Star Loom: finish it first to win.
