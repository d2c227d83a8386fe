//! Descriptions of the API.
