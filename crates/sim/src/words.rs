//! Numbers in messages.

/// Such as `1,000,000` or `1,234.5`. The number has no sign.
pub fn grouped(number: impl ToString) -> String {
    let digits = number.to_string();
    let whole = digits.bytes().take_while(u8::is_ascii_digit).count();
    let mut grouped = String::new();
    for (position, digit) in digits.chars().enumerate() {
        if position > 0 && position < whole && (whole - position).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}
