# Text that scripts show. The English names of definitions are in the TOML files.

sandbox-score =
    { $team ->
        [blue] Blue
        [red] Red
       *[other] { $team }
    } { $kills }
sandbox-respawn = Back in { $seconds }

base-status =
    { $stacks ->
        [1] { $name }
       *[other] { $name } ×{ $stacks }
    }
base-ability = { $name }
base-ability-with-key = { $key } · { $name }
