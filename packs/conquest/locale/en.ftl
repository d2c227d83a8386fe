# Text that scripts show. The English names of definitions are in the TOML files.

conquest-name = { $name }
conquest-team =
    { $team ->
        [humans] Humans
       *[replicants] Replicants
    }
conquest-nobody = Nobody
conquest-close = Close

## The room

conquest-random = Random
conquest-room-goal = Colonise planets and spend their resources on guards. Once a player has died { $deaths } times, their home planet can be shot to pieces from a ship. Destroy all three to win.
conquest-room-you = You
conquest-room-taken = Another player
conquest-room-sit = AI: sit here
conquest-room-choose = Who plays for { $planet }?
conquest-room-random = One is drawn when the match begins.
conquest-room-figures = Health { $health }  ·  Shield { $shield }  ·  Speed { $speed }
conquest-room-watch = Only watch
conquest-room-ready = Start
conquest-room-waiting = Waiting for the others
conquest-countdown = The match begins in

## The HUD

conquest-home-safe = { $name } { $left }/{ $most }
conquest-home-exposed = { $name } { $percent }%
conquest-home-destroyed = { $name } lost
conquest-balance =
    { $team ->
        [even] Resources even
       *[other] { conquest-team } { $percent }%
    }
conquest-level = Level { $level }  ·  { $experience } XP
conquest-boost = Boost
conquest-boost-ready = Boost ready!
conquest-boost-on = Boosting
conquest-can-buy = A guard can be bought
conquest-target = { $name }  { $health }
conquest-bar-empty = Stand in the ring of lamps to colonise { $name }
conquest-bar-colonising = Colonising { $name }: { $percent }%
conquest-bar-contested = { $name } is contested: stalled at { $percent }%
conquest-bar-held = { $name } is ours, with { $guards } of { $most } guards
conquest-new-ship = A new ship arrives in { $seconds }
conquest-your-ship = Your ship
conquest-zone-of = { $name }'s zone
conquest-respawn = Back in { $seconds }
conquest-deaths-left =
    { $left ->
        [0] Your home planet can be destroyed
        [one] One more death, and your home's shield can be broken
       *[other] { $left } more deaths, and your home's shield can be broken
    }
conquest-victory = Victory
conquest-defeat = Defeat
conquest-won = { conquest-team } win
conquest-won-by-conquest = The { conquest-team } have destroyed all three enemy homes.
conquest-won-by-clock = Time is up, and the { conquest-team } have gathered more.

## Watching

conquest-watching = Watching the { $character } of { $home }
conquest-watch-next = { $key-action-next } follows the next player
conquest-errand-colonise = Colonising { $name }
conquest-errand-bombard = Bombarding { $name }
conquest-errand-defend = Defending { $name }
conquest-errand-intercept = Driving the enemy from { $name }
conquest-errand-recover = Falling back to { $name }
conquest-errand-garrison = Holding { $name }

## News

conquest-news-colonised = The { conquest-team } have colonised { $name }
conquest-news-attacked = { $name } is under attack!
conquest-news-exposed = { $name }'s shield can now be broken
conquest-news-destroyed = { $name } has been destroyed
conquest-news-levelled = You have reached level { $level }

## The planet table

conquest-column-planet = Planet
conquest-column-status = Status
conquest-column-owner = Owner
conquest-column-players = Players
conquest-column-guards = Guards
conquest-column-power = Power
conquest-column-yield = Yield
conquest-status-free = Free
conquest-status-colonising = Colonising { $percent }%
conquest-status-contested = Contested
conquest-status-colonised = Colonised
conquest-status-attacked = Under attack
conquest-status-home = Home, shielded
conquest-status-exposed = Exposed, { $percent }%
conquest-status-destroyed = Destroyed
conquest-yield = { $rate }/s { $name }
conquest-stock-and-price = { $stock } / { $price }
conquest-price = A { $guard } guard costs { $price }
conquest-table-help = A player counts { $player } power, and a guard { $guard }. Click a planet's name to set your course for it.
