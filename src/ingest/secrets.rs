//! Keeps the passwords in other people's logs out of our reports.

const MOST_LETTERS: usize = 160;
/// How a password's switch, variable or label starts, in lower case.
const OPENINGS: [&str; 9] = [
    "-p",
    "/p",
    "--p",
    "pass",
    "pwd",
    "парол",
    "senha",
    "contraseña",
    "kennwort",
];

fn names_a_password(word: &str) -> bool {
    let lower = word.to_lowercase();
    let bare = lower.trim_start_matches(['"', '\'', '(', '[', '$', '{']);
    let is_folder = bare.starts_with("/p") && !bare.starts_with("/pas") && !bare.starts_with("/p:");
    (OPENINGS.iter().any(|&opening| bare.starts_with(opening)) && !is_folder)
        || bare.contains("passw")
        || bare.contains("pwd=")
}

/// An error with the word after each password's switch or label hidden.
pub fn mask_passwords(text: &str) -> String {
    let mut masked = Vec::new();
    let mut is_secret = false;
    for word in text.split(' ') {
        let is_label =
            names_a_password(word) && (word.starts_with('-') || word.contains(['=', ':']));
        let carries_it = is_label && word.trim_end_matches(['=', ':']).contains(['=', ':']);
        masked.push(if is_secret || carries_it { "***" } else { word });
        is_secret = is_label && !carries_it;
    }
    masked.join(" ")
}

/// The start of a line, up to anything that may lead to a password. One may have blanks in it, or stand in an address.
pub fn quotable(line: &str) -> String {
    let mut kept = String::new();
    for word in line.split_whitespace() {
        let has_login = word
            .split_once('@')
            .is_some_and(|(login, _)| login.contains([':', '/']));
        if names_a_password(word)
            || has_login
            || kept.chars().count() + word.chars().count() > MOST_LETTERS
        {
            return kept + "...";
        }
        kept.extend([word, " "]);
    }
    kept.trim_end().to_owned()
}
