package dev.firth.parity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ProofVectorsTest {
    @ParameterizedTest
    @MethodSource("dev.firth.parity.ProofVector#all")
    void theEncoderWritesEachVector(ProofVector vector) {
        assertThat(ProofVector.version()).isEqualTo(Encoder.VERSION);
        byte[] encoded = Encoder.row(List.of(vector.cell(vector.type())), new Object[] {vector.value()});
        assertThat(new String(encoded, UTF_8)).isEqualTo(vector.get("text"));
        assertThat(HexFormat.of().formatHex(Digests.md5().digest(encoded))).isEqualTo(vector.get("md5"));
    }
}
