//! Decodes models, images and sounds.
