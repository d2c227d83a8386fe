# Text that scripts show. The English names of definitions are in the TOML files.

gladiators-name = { $name }
gladiators-wave = Wave { $number } of { $waves }
gladiators-enemies =
    { $count ->
        [one] 1 enemy
       *[other] { $count } enemies
    }
gladiators-lives =
    { $count ->
        [one] Last life
       *[other] { $count } lives
    }
gladiators-score = { $score } points
gladiators-coming = { $name } · { $seconds }
gladiators-wave-cleared = Wave cleared
gladiators-level-cleared = Level cleared
gladiators-back = Back in { $seconds }
gladiators-out = Out until the next level
gladiators-shields =
    { $count ->
        [one] { $name }: 1 shield
       *[other] { $name }: { $count } shields
    }

## The track. Each `note` of a track's points has a message.

gladiators-ahead = In { $seconds } seconds
gladiators-track-clear = Clear track
gladiators-track-left = Hard left
gladiators-track-right = Hard right
gladiators-track-climb = Climb
gladiators-track-dive = Dive
gladiators-track-fall = Free fall
gladiators-track-loop = Loop
gladiators-track-roll = Barrel roll
gladiators-track-brake = Brakes

## The tutorial

gladiators-lesson = Lesson { $number } of { $lessons } · { $key-action-skip } skips it
gladiators-lesson-move = Walk with { $key-move }, and look around. You have momentum, so start stopping early.
gladiators-lesson-crate = { $key-fire } fires the pulse. Break a crate: some hold a repair kit.
gladiators-lesson-rocket = { $key-secondary } fires the mode shown at the bottom right. Fire two rockets. They knock enemies over, and never hurt you.
gladiators-lesson-jump = Now a rocket jump: look at your feet, press { $key-jump }, and fire a rocket at once.
gladiators-lesson-machine-gun = Press { $key-interact } for the machine gun, and hold { $key-secondary }. Each round pushes what it hits, and pushes you back.
gladiators-lesson-grenade = Press { $key-interact } for grenades, and throw two. They bounce until the fuse ends, so they reach behind cover.
gladiators-lesson-singularity = Press { $key-interact } for the singularity. It flies while you hold { $key-secondary }. Let go near the cargo, and it pulls everything in. Do it twice.
gladiators-lesson-grapple = Aim at a glowing anchor on the roof, and hold { $key-grapple }. The hook keeps you clear when the cargo starts to slide.
gladiators-lesson-shield = A shield breaks quickly only to the mode of its own colour. Find the dummy, and break its red shield with rockets.
gladiators-lesson-sign = The miniature at the top left runs ahead of the real carriage. Road signs chime just before each stunt. Wait for the next one.

## The lobby

mode-gladiators-main-choice-difficulty-easy = Easy
mode-gladiators-main-choice-difficulty-normal = Normal
mode-gladiators-main-choice-difficulty-hard = Hard
