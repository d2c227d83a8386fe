//! Behaviour trees: how they tick, halt and survive an edit.
