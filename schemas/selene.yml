# Generated from the engine's declarations. Do not edit.
base: luau
globals:
  buffer:
    removed: true
  collectgarbage:
    removed: true
  coroutine:
    removed: true
  debug:
    removed: true
  gcinfo:
    removed: true
  getfenv:
    removed: true
  loadstring:
    removed: true
  math.randomseed:
    removed: true
  newproxy:
    removed: true
  os:
    removed: true
  setfenv:
    removed: true
  table.foreach:
    removed: true
  table.foreachi:
    removed: true
  table.getn:
    removed: true
  assert:
    args: [{ type: any, required: true }, { type: any, required: false }]
  bt.SUCCESS:
    property: read-only
  bt.FAILURE:
    property: read-only
  bt.RUNNING:
    property: read-only
  bt.condition:
    args: [{ type: any, required: true }, { type: any, required: true }]
  bt.action:
    args: [{ type: any, required: true }, { type: any, required: true }]
  bt.sequence:
    args: [{ type: any, required: true }]
  bt.selector:
    args: [{ type: any, required: true }]
  bt.reactive_sequence:
    args: [{ type: any, required: true }]
  bt.reactive_selector:
    args: [{ type: any, required: true }]
  bt.parallel:
    args: [{ type: any, required: true }]
  bt.random_selector:
    args: [{ type: any, required: true }]
  bt.utility_selector:
    args: [{ type: any, required: true }]
  bt.option:
    args: [{ type: any, required: true }]
  bt.invert:
    args: [{ type: any, required: true }]
  bt.succeed:
    args: [{ type: any, required: true }]
  bt.fail:
    args: [{ type: any, required: true }]
  bt.loop:
    args: [{ type: any, required: true }]
  bt.retry:
    args: [{ type: any, required: true }]
  bt.timeout:
    args: [{ type: any, required: true }]
  bt.cooldown:
    args: [{ type: any, required: true }]
  bt.once:
    args: [{ type: any, required: true }]
  bt.scope:
    args: [{ type: any, required: true }]
  bt.on:
    args: [{ type: any, required: true }]
  bt.wait:
    args: [{ type: any, required: true }]
  bt.wait_for:
    args: [{ type: any, required: true }]
  bt.subtree:
    args: [{ type: any, required: true }, { type: any, required: false }]
  bt.original:
    args: []
  content.get:
    args: [{ type: any, required: true }, { type: any, required: true }]
  content.resolve:
    args: [{ type: any, required: true }, { type: any, required: true }]
  content.list:
    args: [{ type: any, required: true }, { type: any, required: false }]
  pack.id:
    args: [{ type: any, required: true }]
  packs:
    any: true
  settings:
    any: true
  test:
    args: [{ type: any, required: true }, { type: any, required: true }, { type: "...", required: false }]
