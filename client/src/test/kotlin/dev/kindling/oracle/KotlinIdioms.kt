package dev.kindling.oracle

import com.fasterxml.jackson.databind.ObjectMapper
import dev.kindling.udf.PerExecutor
import dev.kindling.udf.Scalar.Of1
import kotlin.properties.Delegates
import kotlin.random.Random
import kotlin.time.Duration.Companion.seconds

private object Settings {
    var rate = 1.0
    val names = mutableMapOf<String, Int>()
    val seed by lazy { Random.nextLong() }
    lateinit var owner: String
}

private data object Nothing1

data class Customer(val name: String, val age: Int = 30, val tags: List<String> = emptyList())

private class Account private constructor(val id: Int) {
    companion object {
        private var next = 0
        const val PREFIX = "no. "

        fun open() = Account(++next)
    }
}

private sealed class Result {
    object Missing : Result()

    data class Found(val value: Int) : Result()
}

private enum class Unit1(val factor: Int) {
    ONE(1),
    DOZEN(12),
}

@JvmInline private value class Meters(val value: Double)

private fun interface Rule {
    fun test(value: Int): Boolean
}

private class Doubled(private val inner: List<Int>) : List<Int> by inner {
    override fun get(index: Int) = 2 * inner[index]
}

private class Watched {
    val log = mutableListOf<String>()
    var level: Int by Delegates.observable(0) { _, old, new -> log += "$old>$new" }
}

private class Model(val weight: Int) {
    fun predict(x: Long) = x * weight
}

private var threshold = 1
private val stopWords = setOf("a", "the")
private val mapper = ObjectMapper()

private fun String.shout(times: Int = 2) = uppercase() + "!".repeat(times)

private fun square(x: Int) = x * x

/** Kotlin's objects, data classes, lambdas and collections. */
class KotlinIdioms : Idioms() {
    private var factor = 2

    override fun list() {
        travels("an object's property") {
            Settings.rate = 2.5
            Of1 { Settings.rate }
        }
        travels("an object's map") {
            Settings.names["a"] = 1
            Of1 { Settings.names }
        }
        travels("a captured object is itself") {
            val settings: Any = Settings
            Of1 { settings === Settings }
        }
        travels("a data object") {
            val nothing: Any = Nothing1
            Of1 { "$nothing ${nothing == Nothing1}" }
        }
        travels("a lazy value that has been computed") {
            Settings.seed
            Of1 { Settings.seed }
        }
        travels("a lazy value that has not") {
            val later = lazy { factor * 10 }
            Of1 { "${later.isInitialized()} ${later.value}" }
        }
        travels("a lateinit property") {
            Settings.owner = "ann"
            Of1 { Settings.owner }
        }
        travels("a data class") {
            val customer = Customer("a", tags = listOf("x"))
            Of1 {
                val (name, age) = customer.copy(age = 31)
                "$customer $name $age ${customer == Customer("a", 30, listOf("x"))}"
            }
        }
        travels("data classes as keys") {
            val scores = hashMapOf(Customer("a") to 1, Customer("b") to 2)
            Of1 { scores[Customer("b")] }
        }
        travels("a companion's counter") {
            Account.open()
            Of1 { Account.PREFIX + Account.open().id }
        }
        travels("when over a sealed class") {
            val results = listOf(Result.Missing, Result.Found(3))
            Of1 {
                results.map {
                    when (it) {
                        Result.Missing -> 0
                        is Result.Found -> it.value
                    }
                }
            }
        }
        travels("when over an enum, and its entries") {
            val unit = Unit1.DOZEN
            Of1 {
                when (unit) {
                    Unit1.ONE -> emptyList()
                    Unit1.DOZEN -> Unit1.entries.map { it.factor }
                }
            }
        }
        travels("a value class") {
            val lengths = listOf(Meters(1.5))
            Of1 { lengths[0].value.toString() + lengths }
        }
        travels("a top-level variable and value") {
            threshold = 4
            Of1 { "$threshold ${"the" in stopWords}" }
        }
        travels("an extension with a default argument") { Of1 { "a".shout() } }
        travels("a captured var") {
            var count = 1
            count++
            Of1 { ++count }
        }
        travels("a property of this") {
            factor = 5
            Of1 { factor }
        }
        travels("function values") {
            val steps = listOf<(Int) -> Int>({ it + factor }, { it * 2 }, ::square, 3::plus)
            Of1 { steps.fold(1) { value, step -> step(value) } }
        }
        travels("a property reference") {
            val name = Customer::name
            Of1 { name(Customer("n")) + name.name }
        }
        travels("a fun interface") {
            val rule = Rule { it > factor }
            Of1 { rule.test(100) }
        }
        travels("an object expression") {
            val order =
                object : Comparator<Int> {
                    override fun compare(a: Int, b: Int) = b - a
                }
            Of1 { listOf(1, 3, 2).sortedWith(order) }
        }
        travels("compareBy") {
            val order = compareBy<Customer>({ it.age }, { it.name }).reversed()
            Of1 { listOf(Customer("a"), Customer("b")).sortedWith(order).first() }
        }
        travels("the empty collections and Unit") {
            val all = listOf(emptyList<Int>(), emptyMap<Int, Int>(), emptySet<Int>(), Unit)
            Of1 { "$all ${all[0] === emptyList<Int>()} ${all[3] === Unit}" }
        }
        travels("built collections") {
            val list = buildList { add(1) }
            val map = buildMap { put(Unit1.ONE, "one") }
            Of1 { "$list ${map[Unit1.ONE]}" }
        }
        travels("a map with a default") {
            val counts = mapOf("a" to 1).withDefault { it.length }
            Of1 { counts.getValue("abc") }
        }
        travels("pairs, ranges and a deque") {
            val all = listOf(1 to "a", Triple(1, 2, 3), 1..9 step 2, ArrayDeque(listOf(1)), 5.seconds)
            Of1 { all }
        }
        travels("a regular expression") {
            val regex = Regex("a+", RegexOption.IGNORE_CASE)
            Of1 { regex.replace("bAa") { it.value.length.toString() } }
        }
        travels("a sequence") {
            val powers = generateSequence(1) { it * 2 }.map { it + factor }
            Of1 { powers.take(3).toList() + sequence { yield(0) } }
        }
        travels("a seeded generator") {
            val random = Random(7).apply { nextInt() }
            Of1 { random.nextInt() }
        }
        travels("delegation") {
            val doubled = Doubled(listOf(1, 2))
            Of1 { doubled[1] + doubled.size }
        }
        travels("an observable property") {
            val watched = Watched().apply { level = 1 }
            Of1 {
                watched.level = 2
                watched.log
            }
        }
        travels("runCatching") { Of1 { runCatching { "x".toInt() }.getOrElse { it.javaClass.name } } }
        travels("Jackson writes a data class") { Of1 { mapper.writeValueAsString(Customer("a")) } }
        travels("a PerExecutor of a private class") {
            val model = PerExecutor.of { Model(3) }
            Of1 { model.get().predict(it as Long) }
        }
    }
}
