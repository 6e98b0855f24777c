package dev.firth.storage;

import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives out leases on S3, as sessions whose policy names their folders. */
final class Lender implements AutoCloseable {
    private static final int MOST_SESSIONS = 4096;

    /** How long a server that showed no token service is left alone. */
    static final Duration PAUSE = Duration.ofMinutes(10);

    private final BucketSettings settings;
    private final Sts sts;
    private final Clock clock;
    private final boolean aws;

    /** Whether the settings ask for a token service. If not, a look-alike is tried, and may well have none. */
    private final boolean declared;

    /** By policy, the least recently used first. */
    private final Map<String, Renewed> sessions = new LinkedHashMap<>(16, 0.75f, true);

    private volatile boolean hasWorked;
    private volatile Instant absentUntil = Instant.MIN;

    Lender(BucketSettings settings, Sts sts, Clock clock) {
        this.settings = settings;
        this.sts = sts;
        this.clock = clock;
        String endpoint = settings.find(Setting.S3_ENDPOINT);
        this.aws = endpoint == null || URI.create(endpoint).getHost().matches("(?i).*\\.amazonaws\\.com(\\.cn)?");
        this.declared = Stream.of(Setting.S3_ROLE_ARN, Setting.S3_STS_ENDPOINT, Setting.S3_VEND)
                .anyMatch(setting -> settings.find(setting) != null);
    }

    /** Equal for two buckets if a lease from either serves both. */
    Object issuer(String region) {
        Object keys = settings.credentials() instanceof Credentials.KeyPair pair
                ? List.of(pair.id(), pair.secret().reveal())
                : settings.credentials();
        return Arrays.asList(
                keys,
                region,
                S3Clients.pathStyle(settings),
                Sts.endpoint(settings),
                settings.find(Setting.S3_ENDPOINT),
                settings.find(Setting.S3_ROLE_ARN),
                settings.find(Setting.S3_EXTERNAL_ID),
                settings.find(Setting.S3_VEND));
    }

    /** Several, where one policy cannot hold all the folders. */
    List<Lease> lease(List<Location> folders, boolean write, List<Location> writable, String region) {
        if (!vends()) {
            return List.of();
        }
        String role = settings.find(Setting.S3_ROLE_ARN, "arn:aws:");
        SessionPolicy policy = new SessionPolicy(aws, aws ? role.split(":", -1)[1] : "aws", write, writable);
        List<Lease> leases = new ArrayList<>();
        for (List<Location> group : policy.split(nameable(folders, policy))) {
            Sts.Session session = session(policy.toJson(group), group.get(0));
            if (session == null) {
                return List.of();
            }
            leases.add(new Lease(
                    group.stream()
                            .map(folder -> folder + (folder.key().isEmpty() ? "" : "/"))
                            .toList(),
                    config(session, region),
                    session.expires()));
        }
        return leases;
    }

    @Override
    public void close() {
        sts.close();
    }

    private boolean vends() {
        String wanted = settings.find(Setting.S3_VEND, "");
        boolean able = !(settings.credentials() instanceof Credentials.Anonymous)
                && (!aws || settings.find(Setting.S3_ROLE_ARN) != null);
        if (!able && wanted.equals("true")) {
            throw SettingsErrors.badValue(
                    Setting.S3_VEND,
                    "for " + settings.root(),
                    "needs credentials and, on AWS, a role",
                    "Set s3.role-arn, or leave s3.vend out");
        }
        return able && !wanted.equals("false") && !clock.instant().isBefore(absentUntil);
    }

    /** Without those inside another, which would only use up the policy's room. */
    private List<Location> nameable(List<Location> folders, SessionPolicy policy) {
        List<Location> kept = new ArrayList<>();
        for (Location folder : new LinkedHashSet<>(folders)) {
            if (folders.stream().anyMatch(outer -> folder.isWithin(outer) && !folder.equals(outer))) {
                continue;
            }
            String obstacle = policy.obstacle(folder);
            if (obstacle == null) {
                kept.add(folder);
            } else if (declared) {
                throw StorageErrors.noPolicy(folder, obstacle);
            }
        }
        return kept;
    }

    /** Null if the server turns out to have no token service. */
    private Sts.@Nullable Session session(String policy, Location folder) {
        boolean expected = declared || hasWorked;
        try {
            Sts.Session session = slot(policy).get(clock, () -> attempt(policy, expected));
            hasWorked = true;
            return session;
        } catch (Fault fault) {
            if (expected || fault.passing()) {
                throw fault.explainLease(folder, settings);
            }
            absentUntil = clock.instant().plus(PAUSE);
            return null;
        }
    }

    /** A server with no token service may answer anything, so only one that is busy or out of reach is asked again. */
    private Sts.Session attempt(String policy, boolean expected) {
        return settings.retry().call(() -> {
            try {
                return sts.assume(policy);
            } catch (Fault fault) {
                throw expected || fault.kind() != Fault.Kind.UNCLEAR ? fault : Fault.of(Fault.Kind.REJECTED, fault);
            }
        });
    }

    private synchronized Renewed slot(String policy) {
        Renewed slot = sessions.computeIfAbsent(policy, absent -> new Renewed());
        if (sessions.size() > MOST_SESSIONS) {
            sessions.remove(sessions.keySet().iterator().next());
        }
        return slot;
    }

    private Map<String, Secret> config(Sts.Session session, String region) {
        Map<String, Secret> config = new LinkedHashMap<>();
        config.put("s3.access-key-id", new Secret(session.id()));
        config.put("s3.secret-access-key", session.secret());
        config.put("s3.session-token", session.token());
        config.put(
                "s3.session-token-expires-at-ms",
                new Secret(Long.toString(session.expires().toEpochMilli())));
        config.put("client.region", new Secret(region));
        config.put("s3.region", new Secret(region));
        config.put("s3.path-style-access", new Secret(Boolean.toString(S3Clients.pathStyle(settings))));
        String endpoint = settings.find(Setting.S3_ENDPOINT);
        if (endpoint != null) {
            config.put("s3.endpoint", new Secret(endpoint));
        }
        return config;
    }
}
