//! Whether two spellings can name one database or file. Two accounts of a run often differ in theirs.

use crate::firebird::address::Address;
use crate::model::file_name;

/// They have one file name, and agree in the machine and the folders as far as both tell them.
pub fn may_be_one(first: &str, second: &str) -> bool {
    if first == second {
        return true;
    }
    let [first, second] = [first, second].map(|name| Address::parse(&name.to_lowercase()));
    if let (Some(first), Some(second)) = (other_machine(&first), other_machine(&second))
        && first != second
    {
        return false;
    }
    let mut pairs = parts_from_the_end(&first.path).zip(parts_from_the_end(&second.path));
    file_name(&first.path) == file_name(&second.path)
        && pairs.all(|(first, second)| first == second)
}

/// The code page of a log, and that of a backup's header, are guessed apart.
pub fn may_differ_by_code_page(first: &str, second: &str) -> bool {
    let outline = |name: &str| name.replace(|letter: char| !letter.is_ascii(), "?");
    may_be_one(&outline(first), &outline(second))
}

/// A server's own log calls it `localhost` or nothing, which may be any machine.
fn other_machine(address: &Address) -> Option<&str> {
    let server = address.server.as_ref()?;
    (!server.is_this_machine(None)).then_some(&server.host)
}

/// A path tells nothing of what lies before `..`, a variable or a short name such as `PROGRA~1`.
/// One that was taken from a sentence may begin after a blank in it.
fn parts_from_the_end(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\', ' '])
        .filter(|part| !["", "."].contains(part))
        .take_while(|part| *part != ".." && !part.contains(['%', '$', '~']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shorter_or_a_local_spelling_may_be_the_same() {
        for (first, second) in [
            ("erp.fdb", r"D:\db\ERP.FDB"),
            ("./db/erp.fdb", "/srv/db/erp.fdb"),
            ("../db/erp.fdb", "/srv/db/erp.fdb"),
            ("localhost/3050:/db/erp.fdb", "db1:/db/erp.fdb"),
            ("db1/3050:D:/db/erp.fdb", r"\\DB1\d:\db\erp.fdb"),
            ("inet://db1/erp", "erp"),
            (r"%DATA%\db\erp.fdb", r"C:\PROGRA~1\db\erp.fdb"),
            (r"Files\erp.fdb", r"C:\Program Files\erp.fdb"),
        ] {
            assert!(
                may_be_one(first, second) && may_be_one(second, first),
                "{first}"
            );
        }
    }

    #[test]
    fn another_folder_drive_or_machine_is_another_database() {
        for (first, second) in [
            ("erp.fdb", "crm.fdb"),
            ("erp.fdb", "old erp.fdb"),
            ("/North Shop/erp.fdb", "/South Shop/erp.fdb"),
            ("/db/1/base.fdb", "/db/2/base.fdb"),
            ("a/base.fdb", "localhost:/db/b/base.fdb"),
            (r"C:\db\erp.fdb", r"D:\db\erp.fdb"),
            ("db1:/db/erp.fdb", "db2:/db/erp.fdb"),
            ("db1:erp", "db2:erp"),
        ] {
            assert!(
                !may_be_one(first, second) && !may_be_one(second, first),
                "{first}"
            );
        }
    }
}
