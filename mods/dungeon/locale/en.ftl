## What to do next

dungeon-goal-keeper = Click the Keeper to talk
dungeon-goal-door = Fight your way to the next door
dungeon-goal-jailer = Defeat the Jailer for his key
dungeon-goal-key = Pick up the key
dungeon-goal-gate = Unlock the gate
dungeon-goal-exit = Take the way down
dungeon-goal-king = Destroy the Hollow King
dungeon-controls = Click to walk, fight and open.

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
dungeon-drink = { $key-action-drink }: drink a potion

## News

dungeon-found = Found: { $name }
dungeon-level-up = Level { $level }! You are stronger, and healed.
dungeon-need-key = The Jailer has the key.
dungeon-fallen = You have fallen. The Keeper calls you back…

## Results

dungeon-victory = The Hollow King is dust. Your knight keeps everything, and the king will rise stronger.
dungeon-defeat = The Keeper cannot call you back again. Your knight keeps everything for the next try.
dungeon-result-level = Level
dungeon-result-slain = Monsters slain
dungeon-result-falls = Falls
dungeon-result-time = Time
dungeon-result-wins = Victories

## Dialogue

dungeon-leave = Farewell.
