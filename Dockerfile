FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -Dmaven.test.skip=true -pl dist -am package \
    && mkdir /opt/firth \
    && tar -xzf target/firth-*.tar.gz -C /opt/firth --strip-components=1

FROM eclipse-temurin:17-jre
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home firth \
    && install -d -o firth -g firth /var/lib/firth
COPY --from=build /opt/firth /opt/firth
ENV PATH=/opt/firth/bin:$PATH FIRTH_HOME=/var/lib/firth
USER 10001
WORKDIR /var/lib/firth
# The first start archives the classes, so that no container has to.
RUN firth --version
VOLUME /var/lib/firth
EXPOSE 8181
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s CMD ["curl", "-fsS", "http://127.0.0.1:8181/health"]
ENTRYPOINT ["firth"]
CMD ["serve", "--bind", "0.0.0.0"]
