## What to do next

dungeon-goal-keeper = Click the Keeper to talk
dungeon-goal-door = Fight your way to the next door
dungeon-goal-jailer = Defeat the Jailer for his key
dungeon-goal-key = Pick up the key
dungeon-goal-gate = Unlock the gate
dungeon-goal-exit = Take the way down
dungeon-goal-king = Destroy the Hollow King
dungeon-controls = Click to walk, fight and open. Right-click to whirl.

## Over what can be clicked

dungeon-open = Open
dungeon-unlock = Locked
dungeon-take = Take
dungeon-talk = Talk
dungeon-descend = Descend

## The hero

dungeon-level = Level { $level }
dungeon-health = { $health } / { $most }
dungeon-lives = { $lives ->
    [one] Last life
   *[other] { $lives } lives
}
dungeon-item = { $count ->
    [one] { $name }
   *[other] { $name } ×{ $count }
}
dungeon-drink = { $key-action-drink }: drink a potion

## News

dungeon-found = Found: { $name }
dungeon-level-up = Level { $level }! You are stronger, and healed.
dungeon-need-key = The Jailer has the key.
dungeon-fallen = You have fallen. The Keeper calls you back…
dungeon-victory = The Hollow King is dust. Your knight keeps everything, and he will rise stronger.

## Dialogue

dungeon-leave = Farewell.
