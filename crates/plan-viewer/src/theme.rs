//! What the user may change about the look.

/// Changes to the look of the viewer and of the static pages. The default makes none.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Theme {
    /// Light or dark.
    pub scheme: Scheme,
    /// A stylesheet that comes after all others.
    pub css: String,
}

/// Whether pages are light or dark.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scheme {
    /// As the reader's system is.
    #[default]
    Auto,
    /// Always light.
    Light,
    /// Always dark.
    Dark,
}

impl Theme {
    pub(crate) fn stylesheet(&self) -> String {
        let scheme = match self.scheme {
            Scheme::Auto => "",
            Scheme::Light => ":root { color-scheme: light; }\n",
            Scheme::Dark => ":root { color-scheme: dark; }\n",
        };
        [scheme, &self.css].concat()
    }
}
