//! Calls the `draw` functions of an agent's nodes for the inspector. They only read, and no tick ever runs one.

use mlua::Value;
use starloom_behavior::NodeIndex;
use starloom_kinds::EntityId;

use super::Scripts;
use super::agent::Agent;
use crate::copy::Reader;
use crate::sandbox::Fault;
use crate::{Call, Data};

/// How often the nodes of one pack may be split in two, since each try may run until it is stopped.
const MAX_RETRIES: u32 = 6;

/// A node, and what has come of its `draw`.
type Drawn<T> = (NodeIndex, Result<T, String>);

impl Scripts {
    /// Has `read` make something of what each `draw` in an agent's tree returns now.
    pub fn draw<T>(&self, entity: EntityId, read: impl Fn(&Call, Data) -> Result<T, String>) -> Vec<Drawn<T>> {
        let Some(agent) = self.instances.get(entity).map(|instance| &instance.agent) else { return Vec::new() };
        let nodes = &agent.compiled.nodes;
        let of_vm = |vm| {
            let drawing = (0..nodes.len()).filter(|&node| nodes[node].vm == vm && nodes[node].flat.draw.is_some());
            self.draw_together(agent, &drawing.collect::<Vec<_>>(), &read, &mut { MAX_RETRIES })
        };
        (0..agent.compiled.vms.len()).flat_map(of_vm).collect()
    }

    /// A read-only call walks the pack's whole memory, so the nodes share one. If that fails, it is split to find which
    /// of them is at fault.
    fn draw_together<T>(
        &self,
        agent: &Agent,
        nodes: &[NodeIndex],
        read: &impl Fn(&Call, Data) -> Result<T, String>,
        retries: &mut u32,
    ) -> Vec<Drawn<T>> {
        let Some(&first) = nodes.first() else { return Vec::new() };
        let vm = agent.compiled.vm(first);
        let draw = |&index: &NodeIndex| {
            let (node, run) = (&agent.compiled.nodes[index], agent.runs.iter().find(|run| run.node == index));
            let Some(draw) = &node.flat.draw else { return Ok(None) };
            let shapes: Value = agent.as_seen_by(node, |handle| draw.call((handle, run.map(|run| &run.state))))?;
            let call = Call { shared: &self.shared, vm, subject: None, values: &[] };
            let drawn = Reader::new().read(&shapes).and_then(|shapes| read(&call, shapes));
            drawn.map(|drawn| Some((index, Ok(drawn)))).map_err(|why| {
                let mut fault = Fault::new(why);
                fault.or_in(draw);
                mlua::Error::external(fault)
            })
        };
        match self.read_only(vm, || nodes.iter().map(draw).filter_map(Result::transpose).collect()) {
            Ok(drawn) => drawn,
            Err(error) if nodes.len() == 1 || *retries == 0 => vec![(first, Err(error.message))],
            Err(_) => {
                *retries -= 1;
                let halves = nodes.chunks(nodes.len().div_ceil(2));
                halves.flat_map(|half| self.draw_together(agent, half, read, retries)).collect()
            }
        }
    }
}
