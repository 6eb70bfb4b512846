//! Who logs in.

use std::process::Command;

/// Has no `Debug`, so that the password cannot reach a message.
#[derive(Clone, Default)]
pub struct Credentials {
    /// None for trusted authentication, where the server takes Windows' word for who we are.
    pub user: Option<String>,
    pub password: Option<String>,
    pub role: Option<String>,
}

impl Credentials {
    /// What Firebird's own programs would take from our environment.
    pub fn inherited() -> Self {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        Self {
            user: variable("ISC_USER"),
            password: variable("ISC_PASSWORD"),
            role: None,
        }
    }

    pub fn lack_a_password(&self) -> bool {
        self.user.is_some() && self.password.is_none()
    }

    /// Where `ps` does not show them. Trusted authentication steps aside for any name, an inherited one too.
    pub fn pass_to(&self, command: &mut Command) {
        for (name, value) in [("ISC_USER", &self.user), ("ISC_PASSWORD", &self.password)] {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }
}
