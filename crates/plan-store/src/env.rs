//! Answers what an operation needs to know about the world.

use plan_core::{Env, Error, ErrorCode, HostFile, Need, Result, limits};

use crate::error::Describe;
use crate::layout::{self, Layout};

/// Today in UTC, as `YYYY-MM-DD`. `SOURCE_DATE_EPOCH` pins it.
pub fn today() -> String {
    let pinned = std::env::var("SOURCE_DATE_EPOCH").ok().and_then(|seconds| seconds.parse().ok());
    let now = pinned.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
    jiff::tz::Offset::UTC.to_datetime(now.unwrap_or_else(jiff::Timestamp::now)).date().to_string()
}

pub(crate) fn supply(layout: &Layout, needs: Vec<Need>, env: &mut Env) -> Result<()> {
    for need in needs {
        match need {
            Need::Exists(path) => {
                let exists = layout.place(&path).is_ok_and(|place| place.exists());
                env.files.entry(path).or_insert(if exists {
                    HostFile::Exists
                } else {
                    HostFile::Missing
                });
            }
            Need::Content(path) => {
                let file = content(layout, &path)?;
                env.files.insert(path, file);
            }
            _ => {}
        }
    }
    Ok(())
}

fn content(layout: &Layout, path: &str) -> Result<HostFile> {
    let place = match layout.place(path) {
        Ok(place) if place.is_file() => place,
        Ok(place) if place.exists() => return Ok(HostFile::Exists),
        _ => return Ok(HostFile::Missing),
    };
    let bytes = layout::read(&place).or_cannot("read", &place)?;
    if bytes.len() > limits::FILE_BYTES {
        let message = format!("{path} is over the limit of {} MiB", limits::FILE_BYTES >> 20);
        return Err(Error::new(ErrorCode::LimitExceeded, message));
    }
    Ok(HostFile::Content(bytes))
}
