# Text that scripts show. The English names of definitions are in the TOML files.

fleet-name = { $name }

fleet-briefing = Briefing
fleet-goal =
    Beyond the asteroids lies the enemy's base, with its turrets and { $ships ->
        [one] one ship
       *[other] { $ships } ships
    }. Destroy every ship and turret to win. If your allies lose all of theirs, you lose.
fleet-advice = The arrows steer too. Rocks kill at a touch, and enemies see them late: fly close when you are chased. Only you come back.
fleet-launch = Launch ({ $key-action-launch })
fleet-role-player = You: green lasers
fleet-role-ally = Ally: blue lasers
fleet-role-enemy = Enemy: red lasers
fleet-role-turret = Guards a base
fleet-keys-turn = { $key-left } / { $key-right }
fleet-keys-pitch = { $key-forward } / { $key-backward }
fleet-keys-speed = { $key-slower } / { $key-faster }
fleet-keys-fire = { $key-jump }
fleet-control-turn = turn
fleet-control-pitch = pitch
fleet-control-speed = speed
fleet-control-fire = fire

fleet-side-allies = ALLIES
fleet-side-enemies = ENEMIES
fleet-strength =
    { $ships ->
        [one] 1 ship
       *[other] { $ships } ships
    } · { $turrets ->
        [one] 1 turret
       *[other] { $turrets } turrets
    }
fleet-kills =
    { $kills ->
        [one] 1 kill
       *[other] { $kills } kills
    }
fleet-destroyed = { $name } destroyed
fleet-shot-down = Your ship is lost
fleet-crashed = You hit a rock
fleet-respawn = Launching in { $seconds }

fleet-victory = Victory
fleet-defeat = Defeat
fleet-record = Kills: { $kills } · Ships lost: { $deaths }
fleet-rocks = { $rocks } of the { $ships } ships that died hit a rock.
