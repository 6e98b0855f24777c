package dev.firth.catalog.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.storage.FirthException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */15 * * * *         | UTC                 | 2026-01-01T10:00 | 01-01T10:15 01-01T10:30
            5/20 9-17/8 * * *    | UTC                 | 2026-01-01T09:30 | 01-01T09:45 01-01T17:05
            30 2 * * Mon-FRI     | Asia/Kolkata        | 2026-01-01T22:00 | 01-04T21:00 01-05T21:00
            0 0 * * fri-sun      | UTC                 | 2026-01-02T00:00 | 01-03T00:00 01-04T00:00 01-09T00:00
            0 0 * * 7            | UTC                 | 2026-01-01T00:00 | 01-04T00:00
            0 0 13 * friday      | UTC                 | 2026-01-08T00:00 | 01-09T00:00 01-13T00:00 01-16T00:00
            0 0 */2 * 5          | UTC                 | 2026-01-01T00:00 | 01-09T00:00 01-23T00:00
            0 0 31 april,MAY *   | UTC                 | 2026-01-01T00:00 | 05-31T00:00
            @Weekly              | UTC                 | 2026-01-01T00:00 | 01-04T00:00 01-11T00:00
            30 2 * * *           | Europe/Berlin       | 2026-03-28T00:00 | 03-28T01:30 03-29T01:00 03-30T00:30
            0,30 2,3 * * *       | Europe/Berlin       | 2026-03-29T00:00 | 03-29T01:00 03-29T01:30 03-30T00:00
            30 2 * * *           | Europe/Berlin       | 2026-10-24T12:00 | 10-25T00:30 10-26T01:30
            30 * * * *           | Europe/Berlin       | 2026-10-25T00:00 | 10-25T00:30 10-25T01:30 10-25T02:30
            30 * * * *           | Europe/Berlin       | 2026-03-29T00:00 | 03-29T00:30 03-29T01:30
            @daily               | America/Santiago    | 2026-09-05T00:00 | 09-05T04:00 09-06T04:00 09-07T03:00
            15 2 * * *           | Australia/Lord_Howe | 2026-10-03T00:00 | 10-03T15:30 10-04T15:15
            7h                   | Etc/UTC             | 2026-01-01T00:00 | 01-01T07:00 01-01T14:00
            1.5 m                | UTC                 | 2026-01-01T00:02 | 01-01T00:03
            """)
    void firesAtTheseTimesInUtcAndNoOthers(String text, String zone, String start, String times) {
        Schedule schedule = Schedule.parse(text, zone);
        Instant before = Instant.parse(start + ":00Z");
        for (String time : times.split(" ")) {
            Instant wanted = Instant.parse("2026-" + time + ":00Z");
            assertThat(schedule.next(before)).isEqualTo(wanted);
            assertThat(schedule.next(wanted.minusNanos(1))).isEqualTo(wanted);

            before = wanted;
        }
    }

    @Test
    void rareDaysAreFound() {
        Instant now = Instant.parse("2097-01-01T00:00:00Z");
        assertThat(Schedule.parse("0 0 29 2 *", "UTC").next(now)).isEqualTo("2104-02-29T00:00:00Z");
        assertThat(Schedule.parse("@yearly", "Pacific/Kiritimati").next(now)).isEqualTo("2097-12-31T10:00:00Z");
        assertThat(Schedule.parse("1s", "UTC").next(now.plusMillis(999))).isEqualTo(now.plusSeconds(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''            | neither five fields
            15            | neither five fields
            0 0 * * * *   | neither five fields
            @reboot       | neither five fields
            60 * * * *    | minute cannot be '60'
            */0 * * * *   | minute cannot be
            */90 * * * *  | minute cannot be
            1, * * * *    | minute cannot be ''
            0 22-2 * * *  | hour cannot be '22-2'
            0 0 L * *     | day of the month cannot be 'L'
            0 0 * 0 *     | month cannot be '0'
            0 0 * * 1#2   | day of the week cannot be
            0 0 30 feb *  | never fires
            500ms         | whole number of seconds
            1.5s          | whole number of seconds
            400d          | whole number of seconds
            2w            | no duration
            """)
    void refusesWhatItCannotKeep(String text, String cause) {
        assertThatThrownBy(() -> Schedule.parse(text, "UTC"))
                .isInstanceOf(FirthException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void refusesAnUnknownZone() {
        assertThatThrownBy(() -> Schedule.parse("1h", "Mars/Olympus"))
                .hasMessageContaining("no time zone Mars/Olympus");
    }
}
