//! Dates as scripts and sheets write them, and the order of day and month.

use crate::reference::{WORDS, WordList, words_of};
use chrono::{Datelike, NaiveDate, NaiveTime};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum DateOrder {
    /// Day first: 05/06/2025 is 5 June
    Dmy,
    /// Month first: 05/06/2025 is 6 May
    Mdy,
}

/// The orders that an input's own dates have proved.
#[derive(Debug, Clone, Copy, Default)]
pub struct OrderEvidence {
    day_first: bool,
    month_first: bool,
}

impl OrderEvidence {
    pub fn add(&mut self, order: Option<DateOrder>) {
        self.day_first |= order == Some(DateOrder::Dmy);
        self.month_first |= order == Some(DateOrder::Mdy);
    }

    pub fn merge(&mut self, other: Self) {
        self.day_first |= other.day_first;
        self.month_first |= other.month_first;
    }

    pub fn order(self) -> Option<DateOrder> {
        (self.day_first != self.month_first).then_some(if self.day_first {
            DateOrder::Dmy
        } else {
            DateOrder::Mdy
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Date {
    /// With the order that it proves, if it could have been written either way.
    Known(NaiveDate, Option<DateOrder>),
    Either {
        day_first: NaiveDate,
        month_first: NaiveDate,
    },
    Yearless(NaiveDate),
}

/// Stands in for a year that a log does not give.
pub const LEAP_YEAR: i32 = 2000;

/// The ways to write a date. A file keeps to one, so a reader tries the last that worked first.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DateFormat {
    /// 2025-03-18, 18.03.2025, 03/18/25
    Numbers,
    /// 18 March 2025, 18 de março de 2025, 18-Mar-25
    DayThenMonth,
    /// Mar 18, March 18th, 2025
    MonthThenDay,
}

/// A run of digits or of letters, and the marks between it and the run before.
#[derive(Clone, Copy)]
struct Piece<'a> {
    gap: &'a str,
    text: &'a str,
}

impl Piece<'_> {
    fn is_number(self) -> bool {
        self.text
            .starts_with(|letter: char| letter.is_ascii_digit())
    }

    fn number(self, most_digits: usize) -> Option<u32> {
        if self.text.len() <= most_digits {
            self.text.parse().ok()
        } else {
            None
        }
    }

    fn month(self) -> Option<u32> {
        if self.is_number() {
            None
        } else {
            Some(place_in(&WORDS.calendar.months, self.text)? + 1)
        }
    }

    fn follows_closely(self) -> bool {
        self.gap.len() <= 3 && self.gap.bytes().all(|mark| b" -/.,".contains(&mark))
    }
}

fn pieces_of(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::with_capacity(8);
    let mut rest = text;
    while let Some(start) =
        rest.find(|letter: char| letter.is_ascii_digit() || letter.is_alphabetic())
    {
        let (gap, from_piece) = rest.split_at(start);
        let length = if from_piece.starts_with(|letter: char| letter.is_ascii_digit()) {
            from_piece.find(|letter: char| !letter.is_ascii_digit())
        } else {
            from_piece.find(|letter: char| !letter.is_alphabetic())
        };
        let (text, after) = from_piece.split_at(length.unwrap_or(from_piece.len()));
        if !matches!(text, "st" | "nd" | "rd" | "th" | "de") {
            pieces.push(Piece { gap, text });
        }
        rest = after;
    }
    pieces
}

fn place_in(lists: &[WordList], word: &str) -> Option<u32> {
    let word = word.to_lowercase();
    (0..)
        .zip(lists)
        .find(|(_, list)| list.has(&word))
        .map(|(place, _)| place)
}

fn year(digits: &str) -> Option<i32> {
    let year = digits.trim().parse().ok()?;
    Some(if digits.trim().len() == 2 {
        2000 + year
    } else {
        year
    })
    .filter(|year| (1990..2100).contains(year))
}

impl DateFormat {
    /// "mar 18 mar 2025" is a Tuesday in Italian, so the day before the month is tried first.
    const ALL: [Self; 3] = [Self::Numbers, Self::DayThenMonth, Self::MonthThenDay];

    /// The date that starts at `pieces[at]`.
    fn read(
        self,
        pieces: &[Piece<'_>],
        at: usize,
        text: &str,
        later_year: Option<&str>,
    ) -> Option<Date> {
        let (day, month) = match (self, &pieces[at..]) {
            (Self::Numbers, _) => return Date::from_numbers(pieces, at, text),
            (Self::DayThenMonth, [day, month, ..]) if month.follows_closely() && day.gap != ":" => {
                (day, month)
            }
            (Self::MonthThenDay, [month, day, ..]) if day.follows_closely() => (day, month),
            _ => return None,
        };
        let (day, month) = (day.number(2)?, month.month()?);
        let fits = |piece: &&Piece<'_>| {
            piece.follows_closely() && (piece.text.len() == 4 || self == Self::DayThenMonth)
        };
        let own_year = pieces
            .get(at + 2)
            .filter(fits)
            .and_then(|piece| year(piece.text));
        match own_year.or(later_year.and_then(year)) {
            Some(year) => {
                NaiveDate::from_ymd_opt(year, month, day).map(|date| Date::Known(date, None))
            }
            None => NaiveDate::from_ymd_opt(LEAP_YEAR, month, day).map(Date::Yearless),
        }
    }
}

impl Date {
    /// `later_year` is a year that stands apart from the rest, as `date` prints it.
    pub fn find(
        text: &str,
        later_year: Option<&str>,
        learned: &mut Option<DateFormat>,
    ) -> Option<Self> {
        if !text.bytes().any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        if !text.is_ascii() && text.contains(['年', '년']) {
            let with_dashes = text
                .replace(['年', '년', '月', '월'], "-")
                .replace("- ", "-");
            return Self::find(&with_dashes, None, learned);
        }
        let pieces = pieces_of(text);
        for format in learned.iter().copied().chain(DateFormat::ALL) {
            if let Some(date) =
                (0..pieces.len()).find_map(|at| format.read(&pieces, at, text, later_year))
            {
                *learned = Some(format);
                return Some(date);
            }
        }
        None
    }

    fn from_numbers(pieces: &[Piece<'_>], at: usize, text: &str) -> Option<Self> {
        let [first, middle, last, after @ ..] = &pieces[at..] else {
            return None;
        };
        let separator = middle.gap.trim_end();
        // A version or an address has a fourth number.
        let goes_on = (at > 0 && first.gap == "." && pieces[at - 1].is_number())
            || after
                .first()
                .is_some_and(|next| next.gap == "." && next.is_number());
        if !["-", "/", ".", ". "].contains(&middle.gap)
            || last.gap.trim_end() != separator
            || goes_on
        {
            return None;
        }
        let (first_number, middle) = (first.number(4)?, middle.number(2)?);
        if first.text.len() == 4 {
            return NaiveDate::from_ymd_opt(year(first.text)?, middle, last.number(2)?)
                .map(|date| Self::Known(date, None));
        }
        // 25-03-18 may start or end with its year.
        if last.text.len() != 4 && separator == "-" {
            return None;
        }
        let year = year(last.text)?;
        let day_first = NaiveDate::from_ymd_opt(year, middle, first_number);
        let month_first = NaiveDate::from_ymd_opt(year, first_number, middle);
        // Nowhere is the month written first with dots.
        if separator == "." || day_first == month_first {
            return day_first.map(|date| Self::Known(date, None));
        }
        match (day_first, month_first) {
            (Some(day_first), Some(month_first)) => {
                Some(Self::by_weekday(day_first, month_first, text))
            }
            (Some(date), None) => Some(Self::Known(date, Some(DateOrder::Dmy))),
            (None, date) => date.map(|date| Self::Known(date, Some(DateOrder::Mdy))),
        }
    }

    fn by_weekday(day_first: NaiveDate, month_first: NaiveDate, text: &str) -> Self {
        let weekday = words_of(text).find_map(|word| place_in(&WORDS.calendar.weekdays, word));
        let fits = |date: NaiveDate| Some(date.weekday().num_days_from_monday()) == weekday;
        match (fits(day_first), fits(month_first)) {
            (true, false) => Self::Known(day_first, Some(DateOrder::Dmy)),
            (false, true) => Self::Known(month_first, Some(DateOrder::Mdy)),
            _ => Self::Either {
                day_first,
                month_first,
            },
        }
    }

    pub fn proves(self) -> Option<DateOrder> {
        if let Self::Known(_, order) = self {
            order
        } else {
            None
        }
    }

    /// The date as far as counting days goes.
    pub fn reading(self, order: DateOrder) -> NaiveDate {
        match self {
            Self::Known(date, _) | Self::Yearless(date) => date,
            Self::Either { day_first, .. } if order == DateOrder::Dmy => day_first,
            Self::Either { month_first, .. } => month_first,
        }
    }

    pub fn settled(self, order: Option<DateOrder>) -> Option<NaiveDate> {
        match self {
            Self::Known(date, _) => Some(date),
            Self::Either { .. } => order.map(|order| self.reading(order)),
            Self::Yearless(_) => None,
        }
    }

    /// The order under which this is `date`.
    pub fn order_matching(self, date: NaiveDate) -> Option<DateOrder> {
        let is_either = matches!(self, Self::Either { .. });
        [DateOrder::Dmy, DateOrder::Mdy]
            .into_iter()
            .find(|&order| is_either && self.reading(order) == date)
    }
}

/// The date in a name such as `erp_20250318.fbk`.
pub fn date_in_name(path: &str) -> Option<NaiveDate> {
    moment_in_name(path).map(|(date, _)| date)
}

/// The date in a name, and the time of day if that follows it, as in `erp_2025-03-18_2200.fbk`.
pub fn moment_in_name(path: &str) -> Option<(NaiveDate, Option<NaiveTime>)> {
    let name = crate::model::file_name(path);
    let opens_number = |&at: &usize| !name[..at].ends_with(|letter: char| letter.is_ascii_digit());
    name.match_indices('2')
        .map(|(at, _)| at)
        .filter(|&at| name[at..].starts_with("20"))
        .filter(opens_number)
        .find_map(|at| {
            let mut rest = &name[at..];
            let year = take_digits(&mut rest, 4)?;
            let date = NaiveDate::from_ymd_opt(
                year as i32,
                take_digits(&mut rest, 2)?,
                take_digits(&mut rest, 2)?,
            )?;
            // One to three more digits make it some other number.
            let more_digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            (!(1..4).contains(&more_digits)).then(|| (date, time_in_name(rest)))
        })
}

fn time_in_name(mut rest: &str) -> Option<NaiveTime> {
    let (hour, minute) = (take_digits(&mut rest, 2)?, take_digits(&mut rest, 2)?);
    NaiveTime::from_hms_opt(hour, minute, take_digits(&mut rest, 2).unwrap_or(0))
}

/// Takes that many digits, and one mark before them.
fn take_digits(rest: &mut &str, count: usize) -> Option<u32> {
    let text = rest.trim_prefix(['-', '_', '.', 'T', 'h', 'm']);
    let (digits, after) = text.split_at_checked(count)?;
    *rest = after;
    if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        digits.parse().ok()
    } else {
        None
    }
}
